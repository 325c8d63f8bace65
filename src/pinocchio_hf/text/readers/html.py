"""HTML, on the standard library's parser."""

import re
from html import unescape
from html.parser import HTMLParser
from itertools import accumulate

from ..blocks import Block
from ..mapped import Mapped
from .flow import TAGS, Flow

_OPENS_AS_HTML = re.compile(
    r"\s*<(?:!doctype|\?xml|!--|(?:html|head|body|div|p|h[1-6]|article|main|section|table|[uo]l|"
    r"nav|header|meta|title|blockquote|style|script)[\s>])",
    re.IGNORECASE,
)
# Markdown may open with HTML too.
_MARKDOWN_LINE = re.compile(r"\n\n(?:#{1,6} |[-*] |```)")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z][a-zA-Z\d]{1,31});")
# A bracket that opens no whole tag is text. The parser would drop it, or search far for its end.
_STRAY_BRACKET = re.compile(r"""<(?!!--|[/!?]?[a-zA-Z](?:[^<>"]|"[^"]{0,100000}+")*+>)""")
_UNSEEN = re.compile("[\xad\u200b-\u200f\u2060\ufeff]")


def is_html(text: Mapped) -> bool:
    opens = _OPENS_AS_HTML.match(text.text) and text.text[-200:].rstrip().endswith(">")
    return bool(opens) and ("</html>" in text.text[-200:] or not _MARKDOWN_LINE.search(text.text))


def read_html(text: Mapped) -> list[Block]:
    flow = Flow()
    feed(flow, text, every_tag=True)
    return flow.finish()


def unescaped(text: Mapped) -> Mapped:
    return text.sub(_ENTITY, lambda entity: _UNSEEN.sub("", unescape(entity[0])))


def feed(flow: Flow, text: Mapped, every_tag: bool = False) -> None:
    """Outside a page, only HTML's own tags are markup: "List<String>" is text."""
    _Parser(flow, text, every_tag).run()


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

    def _here(self, length: int, skip: int = 0) -> Mapped:
        line, column = self.getpos()
        start = self._line_starts[line - 1] + column + skip
        return self._text[start : start + length]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._every_tag or tag in TAGS:
            self._flow.open(tag, {name: value or "" for name, value in attrs})
        else:
            self.handle_data(self.get_starttag_text() or "")

    def handle_endtag(self, tag: str) -> None:
        self._flow.close(tag)

    def handle_data(self, data: str) -> None:
        self._flow.text(unescaped(self._here(len(data))))

    def handle_comment(self, data: str) -> None:
        self._flow.text(self._here(len(data), len("<!--")), "hidden")
