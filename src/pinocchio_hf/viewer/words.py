"""Tokens grouped into the words that a reader points at."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from unicodedata import east_asian_width

from ..aliases import Span
from ..report import Report, Token
from .alignment import writers

_CLOSING = ".,;:!?\"'”’)]"
_RUN = re.compile(r"\S+")
_LONGEST_WORD = 40
# Verdicts of the gate that are not a check's name.
_NOT_CHECKS = {
    "unchecked": "no word check ran",
    "forced": "forced by the generation settings",
    "replacement": "written in place of a refused name",
    "sentence check": "left to the sentence check",
}


@dataclass
class Word:
    start: int
    end: int
    tokens: list[Token]
    #: Whether the tokens account for every character.
    whole: bool

    @property
    def check(self) -> str:
        """What let it through, in words."""
        names = dict.fromkeys(token.check for token in self.tokens)
        passed = [name for name in names if name not in _NOT_CHECKS]
        notes = [f"passed by {', '.join(passed)}"] if passed else []
        notes += [_NOT_CHECKS[name] for name in names if name in _NOT_CHECKS]
        notes += [] if self.whole else ["no record of a word check"]
        return "; ".join(f"in part {note}" for note in notes) if len(notes) > 1 else notes[0]

    def mean(self, field: str) -> float | None:
        values = [value for t in self.tokens if (value := getattr(t, field)) is not None]
        return fmean(values) if values else None


class Words:
    def __init__(self, report: Report) -> None:
        self._text, self._tokens = report.text, report.tokens
        self._writers = writers(report.text, [token.text for token in report.tokens])

    def between(self, start: int, end: int) -> Iterator[Word]:
        """None at all if the report has no tokens."""
        for run in _RUN.finditer(self._text, start, end) if self._tokens else ():
            closing = run.start() + len(run[0].rstrip(_CLOSING))
            cuts = [at for at in range(run.start() + 1, run.end()) if self._parts(at, closing)]
            for first, last in pairwise([run.start(), *cuts, run.end()]):
                owners = [self._writers.get(at, range(0)) for at in range(first, last)]
                numbers = sorted({number for owner in set(owners) for number in owner})
                tokens = [self._tokens[n] for n in numbers if self._tokens[n].text.strip()]
                yield Word(first, last, tokens, all(owners))

    def places(self) -> list[int]:
        """Where each token starts. One that wrote nothing stands where the next one does."""
        starts = {owner.start: at for at, owner in reversed(self._writers.items())}
        places = [len(self._text)]
        for number in reversed(range(len(self._tokens))):
            places.append(starts.get(number, places[-1]))
        return places[:0:-1]

    def _parts(self, at: int, closing: int) -> bool:
        """A word ends before its closing punctuation, and in unspaced scripts with its token."""
        if self._writers.get(at - 1) == self._writers.get(at):
            return False
        return at == closing or _unspaced(self._text[at - 1]) or _unspaced(self._text[at])


def attention(tokens: Iterable[Token], source: str) -> dict[Span, float]:
    """The tokens' attention, summed over each word of the source."""
    weights: dict[Span, float] = {}
    for token in tokens:
        for start, end, weight in token.attention:
            if weight > 0 and (span := whole_words(source, start, end)):
                weights[span] = weights.get(span, 0.0) + weight
    return weights


def whole_words(text: str, start: int, end: int) -> Span | None:
    """The range less its spaces, widened to the ends of its words. None if it holds nothing."""
    start = max(start, 0)
    piece = text[start:end]
    if not piece.strip():
        return None
    start, end = start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())

    def inside_word(at: int) -> bool:
        pair = text[at - 1 : at + 1]
        return 0 < at < len(text) and pair.isalnum() and not any(map(_unspaced, pair))

    first, last = start, end
    while inside_word(first) and start - first < _LONGEST_WORD:
        first -= 1
    while inside_word(last) and last - end < _LONGEST_WORD:
        last += 1
    return first, last


def _unspaced(character: str) -> bool:
    return east_asian_width(character) in "WF"
