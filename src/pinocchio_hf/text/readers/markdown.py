"""Markdown and plain text, on markdown-it-py.

The parser says which lines a block has, but not where its words are, so each is found in turn.
"""

import re
from functools import cache
from typing import Any

from markdown_it import MarkdownIt

from ..blocks import Block
from ..mapped import Mapped
from .flow import Flow
from .html import feed, unescaped
from .lines import blocks_of_lines, without_false_marks
from .records import read_json
from .tables import read_delimited

_MAY_BE_MARKUP = re.compile(r"[*_~`\[<\\]")
_LINK_TARGET = re.compile(r"\]\((?:[^()]|\([^()]*+\))*+\)")
_FRONT_MATTER = re.compile(r"---\n(?:[\w-]+:.*\n(?:[ -].*\n)*)+---\n")
# The parser's time grows with the square of a paragraph's length.
_PIECE = re.compile(r".{1,20000}(?:\s|\Z)|.{1,20000}", re.DOTALL)
# Stands for "&", and for a mark that Markdown would take but that is part of the text.
_PLAIN = "\ue000"
_NOT_EMPHASIS = re.compile(r"(?<=[^\W_])\*(?=[^\W_])|(?<=\d)\*\*(?=\d)|&|\\(?=\\)|(?<=\\)\\")


@cache
def _parser() -> MarkdownIt:
    # People indent prose, and "[1]: ..." is more often a note than a link's definition.
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    return parser.disable(["code", "reference", "entity", "inline", "text_join"])


def read_markdown(text: Mapped) -> list[Block]:
    flow = Flow()
    if front := _FRONT_MATTER.match(text.text):
        for line in text[4 : front.end() - 5].lines():
            flow.block(Block("field", line.strip()))
        text = text[front.end() :]
    text = without_false_marks(text)
    lines = list(text.lines())
    column = 0
    tokens = _parser().parse(text.text)
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.type == "inline" and before is not None:
            first = token.map[0] if token.map else 0
            column = column if before.tag in ("td", "th") else 0
            content, column = _found(token.content, lines, first, column)
            _add_text(flow, content, before.tag == "p")
        elif token.type in ("fence", "html_block") and token.map:
            first = token.map[0] + (token.type == "fence")
            content, _ = _found(token.content.rstrip("\n"), lines, first, 0)
            _add_code(flow, content) if token.type == "fence" else _add_html(flow, content)
        elif token.nesting > 0:
            column *= token.tag != "tr"
            flow.open(token.tag, {"mark": token.info + token.markup if token.info else "-"})
        elif token.nesting < 0:
            flow.close(token.tag)
    return flow.finish()


def _found(content: str, lines: list[Mapped], first: int, column: int) -> tuple[Mapped, int]:
    """Where a block's content stands, and the column at which it ends."""
    pieces: list[Mapped | str] = []
    for words, line in zip(
        content.split("\n"), lines[first : first + content.count("\n") + 1], strict=False
    ):
        indent, words = words[: len(words) - len(words.lstrip())], words.strip()
        start = (
            line.text.find(words, column) if column or "|" in line.text else line.text.rfind(words)
        )
        found = line[start : start + len(words)] if start >= 0 else line.becomes(words)
        pieces += ["\n" * bool(pieces), indent, found]
        end = max(column, start + len(words))
    return Mapped.join(pieces), end if pieces else column


def _add_code(flow: Flow, content: Mapped) -> None:
    blocks = read_json(content) or read_delimited(content)
    for block in blocks or [Block("code", line.strip()) for line in content.lines()]:
        flow.block(block)


def _add_html(flow: Flow, content: Mapped) -> None:
    feed(flow, content)
    flow.open("hr")


def _add_text(flow: Flow, content: Mapped, is_paragraph: bool) -> None:
    if is_paragraph and (records := read_json(content) or read_delimited(content)):
        for block in records:
            flow.block(block)
        return
    for block in blocks_of_lines(content) if is_paragraph else [Block("paragraph", content)]:
        if is_paragraph:
            flow.begin(block)
        for piece in _PIECE.finditer(block.content.text):
            _add_inline(flow, block.content[piece.start() : piece.end()])


def _add_inline(flow: Flow, content: Mapped) -> None:
    if not _MAY_BE_MARKUP.search(content.text):
        flow.text(unescaped(content))
        return
    text = _NOT_EMPHASIS.sub(lambda mark: _PLAIN * len(mark[0]), content.text)
    tokens: list[Any] = []
    _parser().inline.parse(text, _parser(), {}, tokens)
    position, opened = 0, 0
    for token in tokens:
        words = token.content.partition("\n")[0] if token.type == "code_inline" else token.content
        start = text.find(words, position) if words else -1
        if token.type == "link_open":
            opened = max(position, text.find("[", position))
        elif token.type in ("link_close", "image") and token.markup != "autolink":
            target = _LINK_TARGET.search(text, position)
            position = target.end() if target else position
            if token.type == "link_close" and position > opened:
                flow.link(content.span(opened, position))
        elif token.tag == "s":
            flow.open("s") if token.nesting > 0 else flow.close("s")
        elif token.type == "softbreak":
            flow.text(Mapped.join([" "]))
        elif start >= 0:
            position = start + len(words)
            found = content[start:position]
            feed(flow, found) if token.type == "html_inline" else flow.text(unescaped(found))
        elif words:  # The parser changed it, as it does the escapes in a link's address.
            flow.text(content[min(position, len(text) - 1) :].becomes(words))
