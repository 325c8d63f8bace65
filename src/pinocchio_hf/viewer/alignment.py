"""Finds sentences and tokens in a report's text, which they spell only roughly."""

from collections.abc import Iterator, Sequence

from ..aliases import Span

_PART_OF_A_CHARACTER = "\ufffd"
# After a mismatch, this many characters must agree again, no further on than `_REACH`.
_ANCHOR, _REACH = 8, 400


def find_in_order(text: str, pieces: Sequence[str]) -> Iterator[Span | None]:
    """The range of each piece, whatever its spacing; None if it is not there."""
    solid, offsets = _without_spaces(text)
    cursor = 0
    for piece in pieces:
        wanted = "".join(piece.split())
        if not wanted or (start := solid.find(wanted, cursor)) < 0:
            yield None
            continue
        cursor = start + len(wanted)
        yield offsets[start], offsets[cursor - 1] + 1


def writers(text: str, tokens: Sequence[str]) -> dict[int, range]:
    """For each offset in the text, the tokens that wrote it. Spaces and strangers have none."""
    solid, offsets = _without_spaces(text)
    pieces = ["".join(token.split()) for token in tokens]
    spelt = "".join(pieces)
    owners = [number for number, piece in enumerate(pieces) for _ in piece]
    return {
        offsets[place]: range(owners[first], owners[last] + 1)
        for place, first, last in _matches(solid, spelt)
    }


def _without_spaces(text: str) -> tuple[str, list[int]]:
    offsets = [offset for offset, character in enumerate(text) if not character.isspace()]
    return "".join(text.split()), offsets


def _matches(text: str, spelt: str) -> Iterator[tuple[int, int, int]]:
    """Places in the text, each with the first and last place in the spelling that stand for it."""
    # A decoder prompt opens the text, and has no tokens.
    place = len(text) - len(spelt) if text.endswith(spelt) else max(text.find(_anchor(spelt, 0)), 0)
    at = 0
    while at < len(spelt) and place < len(text):
        if spelt[at] == _PART_OF_A_CHARACTER:
            first = at
            while at < len(spelt) and spelt[at] == _PART_OF_A_CHARACTER:
                at += 1
            # Such tokens never spell ASCII, so ASCII before them belongs to no token.
            while place < len(text) and text[place].isascii() and not first:
                place += 1
            following = _anchor(spelt, at)
            while place < len(text) and not text[place].isascii():
                yield place, first, at - 1
                place += 1
                if following and text.startswith(following, place):
                    break
        elif spelt[at] == text[place]:
            yield place, at, at
            at, place = at + 1, place + 1
        else:
            anchor = _anchor(spelt, at)
            reach = _REACH if len(anchor) == _ANCHOR else _ANCHOR
            if (found := text.find(anchor, place, place + reach)) < 0:
                at += 1
            else:
                place = found


def _anchor(spelt: str, at: int) -> str:
    return spelt[at : at + _ANCHOR].partition(_PART_OF_A_CHARACTER)[0]
