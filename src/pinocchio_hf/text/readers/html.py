"""HTML, on the standard library's parser."""

import re
from html.parser import HTMLParser
from itertools import accumulate

from ..blocks import Block
from ..mapped import Mapped
from .characters import unescaped
from .elements import BLOCKS, TAGS
from .flow import Flow

_BLOCK = rf"(?:{'|'.join(sorted(BLOCKS))}|meta|style|script)(?:\s[^<>]*+)?>"
_OPENS_AS_HTML = re.compile(rf"(?:\s*+<!--.*?-->)*+\s*<(?:!doctype|\?xml|{_BLOCK})", re.I | re.S)
_BLOCK_TAG = re.compile(rf"<(/?){_BLOCK}", re.IGNORECASE)
# Markdown may open with HTML too.
_MARKDOWN_LINE = re.compile(r"\n\n(?:#{1,6} |[-*] |```)")
# A bracket that opens no whole tag is text. The parser would drop it, or search far for its end.
_STRAY_BRACKET = re.compile(r"""<(?!!--|[/!?]?[a-zA-Z](?:[^<>"]++|"[^"]*+"){0,200}+>)""")


def end_of_html(text: str) -> int:
    """Where the page that opens a text ends: 0 if there is none. Other text may follow it."""
    tags = list(_BLOCK_TAG.finditer(text)) if _OPENS_AS_HTML.match(text) else []
    end = len(text) if tags and not tags[-1][1] else max((tag.end() for tag in tags), default=0)
    is_page = any(tag[0].lower().startswith(("<html", "<body")) for tag in tags)
    return end if is_page or not _MARKDOWN_LINE.search(text, 0, end) else 0


def read_html(text: Mapped) -> list[Block]:
    flow = Flow()
    feed(flow, text, every_tag=True)
    return flow.finish()


def feed(flow: Flow, text: Mapped, every_tag: bool = False) -> None:
    """Outside a page, only HTML's own tags are markup: "List<String>" is text."""
    _Parser(flow, text, every_tag).run()


_BARE_ATTRIBUTES = ("hidden", "checked", "disabled", "open", "controls")


class _Parser(HTMLParser):
    def __init__(self, flow: Flow, text: Mapped, every_tag: bool) -> None:
        super().__init__(convert_charrefs=False)
        self._flow, self._text, self._every_tag = flow, text, every_tag
        self._line_starts = [0, *accumulate(len(line) + 1 for line in text.text.split("\n"))]

    def run(self) -> None:
        # Only places are taken from the parser, so it can be shown a text that is easy to parse.
        shown = _STRAY_BRACKET.sub("_", self._text.text).replace("&", "_")
        last = shown.rfind("-->") + 1
        self.feed(shown[:last] + shown[last:].replace("<!--", "_!--"))
        self.close()
        if self.rawdata:  # It is inside a script that never ends.
            self.handle_data(self.rawdata)

    def _here(self, length: int, skip: int = 0) -> Mapped:
        line, column = self.getpos()
        start = self._line_starts[line - 1] + column + skip
        return self._text[start : start + length]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        # "a<b and c>d" has the shape of a tag, but words in place of attributes.
        is_words = any(value is None and name not in _BARE_ATTRIBUTES for name, value in attrs)
        if self._every_tag or (tag in TAGS and not is_words):
            self._flow.open(tag, {name: value or "" for name, value in attrs})
        else:
            self.handle_data(self.get_starttag_text() or "")

    def handle_endtag(self, tag: str) -> None:
        if self._every_tag or tag in TAGS:
            self._flow.close(tag)
        elif self._here(2).text == "</":
            self.handle_data(f"</{tag}>")

    def handle_data(self, data: str) -> None:
        self._flow.text(unescaped(self._here(len(data))))

    def handle_comment(self, data: str) -> None:
        self._flow.text(self._here(len(data), len("<!--")), "hidden")
