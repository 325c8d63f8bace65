"""The end of a text that is still being written: what is settled, and what may yet change."""

import re
from collections.abc import Callable
from typing import NamedTuple

from .tokens import LETTER, tokenize

_GROWING = re.compile(
    rf"""(?<!\d)(?P<digits>(?:(?<![^\s(])\.)?\d[\d,.:]*+)(?P<suffix>(?<=\d)[A-Za-z]++)?\Z
    | (?<!{LETTER})(?:(?:[A-Za-z]\.)++[A-Za-z]?|(?P<word>(?:{LETTER}++['’`]?)++))\Z""",
    re.VERBOSE,
)
_PIECE = re.compile(r"[#@]|[A-Za-z]+|[0-9]+")
_LONGEST = 2000


class Tail(NamedTuple):
    """A last token that more characters could turn into another. It may be empty."""

    start: int
    word: str = ""
    digits: str = ""
    suffix: str = ""  # the letters after the digits


def find_tail(text: str, begins_identifier: Callable[[str], bool]) -> Tail:
    if not text or text[-1].isspace():
        return Tail(len(text))
    chunk = len(text) - len(text[-_LONGEST:].rsplit(None, 1)[-1])
    growing = _GROWING.search(text, chunk)
    start = growing.start() if growing else len(text)
    tokens = tokenize(text, chunk)
    for piece in _PIECE.finditer(text, chunk):
        if begins_identifier(text[piece.start() :]):
            start = min(start, piece.start())
            return Tail(next((t.start for t in tokens if t.start < start < t.end), start))
    if not growing:
        return Tail(len(text))
    # No identifier of the source can follow, so what was read as one whole token stays one,
    # unless its last letters turn out to begin a word: "A9-B", "A9-Bound".
    for token in tokens:
        ended = token.end < len(text)
        straddles = token.start < start < token.end and (ended or not growing["word"])
        if straddles or (token.kind == "identifier" and start < token.end and ended):
            return Tail(len(text) if token is tokens[-1] else token.end)
    return Tail(start, **growing.groupdict(""))
