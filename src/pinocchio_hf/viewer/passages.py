"""A report's text, divided among its sentences."""

import re
from typing import NamedTuple

from ..report import Report, Sentence
from .alignment import find_in_order

# What may stand between sentences and claim nothing: punctuation, a list item's number, a citation.
_NO_CLAIM = re.compile(r"(?:\[\^?[\d, –-]{1,30}\]|\[[xX]\]|\W)*+(\d{1,3}[.)]\W*+)?")


class Passage(NamedTuple):
    """`sentence` is number `number` of the report, from 1; or 0, and made up for stray text."""

    number: int
    sentence: Sentence
    start: int
    end: int


def passages(report: Report) -> list[Passage]:
    """All of the text, in order. A sentence that the text lacks has an empty range."""
    text, found, cursor = report.text, list[Passage](), 0

    def stray(end: int) -> Passage:
        piece = text[cursor:end]
        start = end - len(piece.lstrip())
        return Passage(0, Sentence(piece.strip()), start, start + len(piece.strip()))

    spans = find_in_order(text, [sentence.text for sentence in report.sentences])
    for number, (sentence, span) in enumerate(zip(report.sentences, spans, strict=True), 1):
        start, end = span or (cursor, cursor)
        if not _NO_CLAIM.fullmatch(text, cursor, start):
            found.append(stray(start))
        elif span:
            start = stray(end).start
        found.append(Passage(number, sentence, start, end))
        cursor = end
    if text[cursor:].strip():
        rest = stray(len(text))
        if found and found[-1].start < found[-1].end and _NO_CLAIM.fullmatch(text, cursor):
            found[-1] = found[-1]._replace(end=rest.end)
        else:
            found.append(rest)
    return found
