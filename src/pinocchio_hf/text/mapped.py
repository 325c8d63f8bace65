"""Cleaned text that still knows where each of its characters stands in the user's."""

import re
from array import array
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain

from ..aliases import Span


@dataclass(frozen=True, slots=True, eq=False)
class Mapped:
    text: str
    #: For each character, its range in the user's text. "£" may stand for all of "&pound;".
    starts: array
    ends: array

    @classmethod
    def of(cls, text: str, start: int = 0, end: int | None = None) -> "Mapped":
        places = array("i", range(start, (len(text) if end is None else end) + 1))
        return cls(text[start:end], places[:-1], places[1:])

    @classmethod
    def standing_for(cls, text: str, start: int, end: int) -> "Mapped":
        return cls(text, array("i", [start]) * len(text), array("i", [end]) * len(text))

    @classmethod
    def join(cls, pieces: Iterable["Mapped | str"], separator: str = "") -> "Mapped":
        """A plain string is our own addition, and takes no room in the user's text."""
        pieces = [each for piece in pieces for each in (separator, piece)][1:]
        pieces = [piece for piece in pieces if piece]
        if len(pieces) == 1 and isinstance(pieces[0], Mapped):
            return pieces[0]
        texts, starts, ends = [], array("i"), array("i")
        place = next((p.starts[0] for p in pieces if isinstance(p, Mapped) and p.ends[-1]), 0)
        for piece in pieces:
            if isinstance(piece, str):
                piece = cls.standing_for(piece, place, place)
            elif not piece.ends[-1]:  # It was joined from additions alone, so it has no place yet.
                piece = cls.standing_for(piece.text, place, place)
            texts.append(piece.text)
            starts += piece.starts
            ends += piece.ends
            place = ends[-1]
        return cls("".join(texts), starts, ends)

    def __len__(self) -> int:
        return len(self.text)

    def __getitem__(self, part: slice) -> "Mapped":
        return Mapped(self.text[part], self.starts[part], self.ends[part])

    def span(self, start: int = 0, end: int | None = None) -> Span:
        """The range in the user's text of a range of this one, which must not be empty."""
        return self.starts[start], self.ends[-1 if end is None else end - 1]

    def sub(self, pattern: re.Pattern[str], new: str | Callable[[re.Match[str]], str]) -> "Mapped":
        pieces: list[Mapped | str] = []
        position = 0
        for match in pattern.finditer(self.text):
            text = new if isinstance(new, str) else new(match)
            if text != match[0]:
                old = self[match.start() : match.end()]
                placed = Mapped.standing_for(text, *old.span()) if old else text
                pieces += [self[position : match.start()], placed]
                position = match.end()
        return Mapped.join([*pieces, self[position:]]) if pieces else self

    def strip(self) -> "Mapped":
        start = len(self.text) - len(self.text.lstrip())
        end = len(self.text.rstrip())
        return self if end - start == len(self) else self[start:end]

    def between(self, gaps: Iterable[Span]) -> list["Mapped"]:
        """What stands before, between and after these ranges."""
        edges = [0, *chain.from_iterable(gaps), len(self)]
        return [self[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]

    def split(self, pattern: str | re.Pattern[str]) -> list["Mapped"]:
        return self.between(gap.span() for gap in re.finditer(pattern, self.text))

    def lines(self) -> list["Mapped"]:
        return self.split("\n")
