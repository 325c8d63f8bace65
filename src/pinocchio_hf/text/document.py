"""A text as sentences, each of which knows its place in the text and what governs it."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..aliases import Span
from .blocks import Block
from .index import WordIndex
from .language import language_of
from .mapped import Mapped
from .outline import Statement, outline
from .passages import passages_in
from .readers import read_blocks, visible
from .rendering import render

MAX_CHARACTERS = 2_000_000


@dataclass(eq=False)
class Document:
    #: As the user gave it. Every range is a range in it.
    text: str
    #: All of it, in order, what is struck out or hidden included.
    blocks: list[Block]
    #: The sentences that a reader would see.
    statements: list[Statement]
    #: The range of each passage, by the number that cites it. Empty for a single text.
    passages: dict[int, Span] = field(default_factory=dict)
    #: Indexes that others have built of it, to be built only once.
    indexes: dict[Any, Any] = field(default_factory=dict, repr=False)

    @cached_property
    def readable(self) -> str:
        """Without markup, a block a line."""
        return render(self.statements).text

    @cached_property
    def language(self) -> str:
        return language_of(self.readable)

    @property
    def is_english(self) -> bool:
        return self.language == "en"

    @cached_property
    def index(self) -> WordIndex:
        return WordIndex(self.statements)

    @cached_property
    def places(self) -> dict[Statement, int]:
        return {statement: place for place, statement in enumerate(self.statements)}

    @cached_property
    def headings_by_level(self) -> Counter[int]:
        return Counter(s.block.level for s in self.statements if s.block.kind == "heading")

    def statement_at(self, span: Span) -> Statement | None:
        """The last sentence that starts at or before this range."""
        before = bisect_right(self._by_start, span[0], key=lambda statement: statement.span[0])
        return self._by_start[before - 1] if before else None

    @cached_property
    def _by_start(self) -> list[Statement]:
        return sorted(self.statements, key=lambda statement: statement.span)

    def passage_at(self, position: int) -> int | None:
        numbers, starts = self._passage_starts
        before = bisect_right(starts, position)
        return numbers[before - 1] if before else None

    @cached_property
    def _passage_starts(self) -> tuple[list[int], list[int]]:
        return list(self.passages), [start for start, _ in self.passages.values()]

    def within(self, numbers: Collection[int]) -> "Document":
        """These passages alone."""
        kept = [statement for statement in self.statements if statement.passage in numbers]
        return Document(self.text, self.blocks, kept, self.passages)


def read(text: str, span: Span | None = None) -> Document:
    """`span` is the part to read, if not all. Paragraphs that open with "[1]" are passages."""
    start, end = span or (0, len(text))
    parts = list(passages_in(text, start, end))
    passages = {number: span for number, span in parts if number is not None}
    blocks, statements = list[Block](), list[Statement]()
    for number, (first, last) in parts or [(None, (start, end))]:
        first, last = max(first, start), min(last, end)
        own = read_blocks(visible(Mapped.of(text, first, last))) if first < last else []
        blocks += own
        statements += outline(own, number, len(statements))
    return Document(str(text), blocks, statements, passages)
