"""Markdown and plain text, on markdown-it-py.

The parser says which lines a block has, but not where its words are, so each is found in turn.
"""

import re
from functools import cache
from itertools import takewhile

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ..blocks import Block
from ..mapped import Mapped
from .delimited import read_columns
from .false_marks import without_false_marks
from .flow import Flow
from .html import feed
from .inline import add_inline
from .lines import blocks_of_lines
from .records import read_records

_FRONT_MATTER = re.compile(r"---\n((?:[\w-]+:.*\n(?:(?!---)[ -].*\n)*+)++)---\n")
_PIPE = re.compile(r"(?<!\\)\|")
_ESCAPED_PIPE = re.compile(r"\\\|")
# The parser skips whatever is nested deeper.
_DEEPEST = 40


@cache
def _parser() -> MarkdownIt:
    # People indent prose, and "[1]: ..." is more often a note than a link's definition.
    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable("table")
    return parser.disable(["code", "reference", "inline", "text_join"])


def read_markdown(text: Mapped) -> list[Block]:
    flow = Flow()
    if front := _FRONT_MATTER.match(text.text):
        flow.add([Block("field", line.strip()) for line in text[slice(*front.span(1))].lines()])
        text = text[front.end() :]
    text = without_false_marks(text)
    lines = text.lines()
    tokens = iter(_parser().parse(text.text))
    for token in tokens:
        own = lines[slice(*token.map)] if token.map and _holds_text(token) else []
        if token.type == "tr_open":
            inside = list(takewhile(lambda each: each.type != "tr_close", tokens))
            _add_row(flow, own[0], inside[0].tag)
        elif token.type == "fence":
            _add_fence(flow, token, own)
        elif token.type == "html_block":
            feed(flow, _found(token.content, own))
            flow.open("hr")
        elif token.type == "heading_open":
            flow.open(token.tag)
            add_inline(flow, _found(next(tokens).content, own))
        elif token.type == "inline":
            _add_paragraph(flow, _found(token.content, own))
        elif token.nesting > 0:
            flow.open(token.tag, {"mark": token.info + token.markup if token.info else "-"})
            flow.add(blocks_of_lines(Mapped.join(own, "\n")) if own else [])
        elif token.nesting < 0:
            flow.close(token.tag)
    return flow.finish()


def _holds_text(token: Token) -> bool:
    if token.type in ("blockquote_open", "list_item_open"):
        return token.level + 1 >= _DEEPEST
    return token.type in ("tr_open", "heading_open") or not token.nesting


def _found(content: str, lines: list[Mapped]) -> Mapped:
    """Each line of a block's content is the end of a line of the text, after its marks."""
    found = []
    for words, line in zip(content.split("\n"), lines, strict=False):
        indent, words = words[: len(words) - len(words.lstrip())], words.strip()
        start = line.text.rfind(words)
        found.append(Mapped.join([indent, line[start : start + len(words)]]))
    return Mapped.join(found, "\n")


def _add_row(flow: Flow, line: Mapped, tag: str) -> None:
    """The parser drops the cells that outnumber the header's, so the line is parted here."""
    line = line[len(line) - len(line.text.lstrip("> \t")) :]
    flow.open("tr")
    for cell in line.split(_PIPE)[line.text.startswith("|") :]:
        flow.open(tag)
        flow.begin(Block("paragraph", cell))
        add_inline(flow, cell.sub(_ESCAPED_PIPE, "|"))
    flow.close("tr")


def _add_fence(flow: Flow, token: Token, lines: list[Mapped]) -> None:
    if " " in token.info.strip():  # More than a language's name.
        flow.text(_found(token.info, lines), "hidden")
    content = _found(token.content, lines[1:]).strip()
    code = content.lines()
    records = read_records(content) or read_columns(code)
    flow.add(records or [Block("code", line.strip()) for line in code])


def _add_paragraph(flow: Flow, content: Mapped) -> None:
    if records := read_records(content):
        flow.add(records)
        return
    for block in blocks_of_lines(content):
        flow.begin(block)
        add_inline(flow, block.content)
