"""Markdown inside a block: emphasis, links, code spans and HTML."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ...aliases import Span
from ..mapped import Mapped
from .characters import unescaped
from .flow import Flow
from .html import feed

_MAY_BE_MARKUP = re.compile(r"[*_~`\[<\\]")
# The parser's time grows with the square of a paragraph's length.
_PIECE = re.compile(r".{1,5000}(?:\s|\Z)|.{1,5000}", re.DOTALL)
_LINK_END = re.compile(r"\]\((?:\\.|[^()\\]|\([^()]*+\))*+\)")
# Marks that Markdown would take, but that belong to a sum, an identifier or a path.
_NOT_MARKUP = re.compile(
    r"(?<=[^\W_])\*(?=[^\W_])|(?<=\d)\*\*(?=\d)|(?<=/)\*\*?(?=[/.])|\\{2,}"
    r"|\b(?:__[a-z_]++(?<=__)|_[a-z\d]++_[a-z\d]\w*+)\b"
)
_PATH = re.compile(r"(?<!\S)(?=\S*?(?:\\[^\W_]|\b[A-Z]:\\))\S+")
_SEPARATOR = re.compile(r"\\[*_]?")


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").enable("strikethrough").disable(["entity", "newline"])


def add_inline(flow: Flow, content: Mapped) -> None:
    if not _MAY_BE_MARKUP.search(content.text):
        flow.text(unescaped(content))
        return
    for piece in _PIECE.finditer(content.text):
        _Inline(flow, content[piece.start() : piece.end()]).add()


def _masked(found: re.Match[str]) -> str:
    return "x" * len(found[0])


class _Inline:
    """The parser gives no places, so its tokens are followed through the text."""

    def __init__(self, flow: Flow, content: Mapped) -> None:
        self._flow, self._content, self._position = flow, content, 0
        text = _PATH.sub(lambda path: _SEPARATOR.sub(_masked, path[0]), content.text)
        self._text = _NOT_MARKUP.sub(_masked, text).replace("\n", " ")
        #: The range of each run of words so far.
        self._runs: list[Span] = []
        #: For each open element, where it starts and how many runs came before it.
        self._open: list[tuple[int, int]] = []

    def add(self) -> None:
        tokens: list[Token] = []
        _parser().inline.parse(self._text, _parser(), {}, tokens)
        for token in tokens:
            if token.markup == "autolink":
                continue
            if token.type == "code_inline":
                self._enter(token.markup)
                self._flow.text(self._take(token.content))
                self._leave(token.markup)
            elif token.type == "image":
                self._flow.text(self._take(token.content), "hidden")
                self._skip(self._link_end())
            elif token.type == "html_inline":
                feed(self._flow, self._take(token.content))
            elif token.tag == "s":
                (self._flow.open if token.nesting > 0 else self._flow.close)("s")
            elif token.nesting > 0:
                self._enter(token.markup or "[")
            elif token.nesting < 0:
                self._leave(token.markup or self._link_end())
            elif token.content:
                self._flow.text(unescaped(self._take(token.content)))

    def _skip(self, words: str) -> Span:
        start = self._text.find(words, self._position)
        if start < 0:  # The parser changed them, as it does the escapes in an address.
            start = self._position
            words = self._text[start:].partition(">")[0]
        self._position = start + len(words)
        return start, self._position

    def _take(self, words: str) -> Mapped:
        found = self._content[slice(*self._skip(words))]
        self._runs += [found.span()] if found else []
        return found

    def _link_end(self) -> str:
        end = _LINK_END.search(self._text, self._position)
        return end[0] if end else ""

    def _enter(self, mark: str) -> None:
        self._open.append((self._skip(mark)[0], len(self._runs)))

    def _leave(self, mark: str) -> None:
        (start, first), end = self._open.pop(), self._skip(mark)[1]
        if first < len(self._runs) and start < end:
            edges = self._runs[first][0], self._runs[-1][1]
            self._flow.markup |= dict.fromkeys(edges, self._content.span(start, end))
