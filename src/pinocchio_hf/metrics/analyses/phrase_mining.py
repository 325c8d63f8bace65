"""Finds the runs of words that outputs and training targets both repeat."""

from collections import Counter
from collections.abc import Iterator, Sequence

from .new_words import FUNCTION_WORDS

Phrase = tuple[str, ...]
#: A row, and the position of a word in it.
Place = tuple[int, int]
SHORTEST, LONGEST = 4, 12
#: How many outputs, and how many targets, must have a phrase.
_FEWEST = 2


def shared_phrases(targets: Sequence[list[str]], outputs: Sequence[list[str]]) -> Iterator[Phrase]:
    """Those that cover most words of the outputs come first. Pieces of them are passed over."""
    places = _repeated(outputs)
    trained = Counter(phrase for words in targets for phrase in set(_among(words, places)))
    found = [p for p, n in trained.items() if n >= _FEWEST and not FUNCTION_WORDS.issuperset(p)]
    covered: set[Place] = set()
    for phrase in sorted(found, key=lambda p: (-len(p) * len(places[p]), p)):
        spans = [{(row, start + n) for n in range(len(phrase))} for row, start in places[phrase]]
        if 2 * sum(map(covered.isdisjoint, spans)) > len(spans):
            covered.update(*spans)
            yield phrase


def _repeated(outputs: Sequence[list[str]]) -> dict[Phrase, list[Place]]:
    """Each phrase's first place in each row. Only a repeated phrase can grow into another."""
    repeated: dict[Phrase, list[Place]] = {}
    starts = [(row, start) for row, words in enumerate(outputs) for start in range(len(words))]
    for size in range(SHORTEST, LONGEST + 1):
        seen: dict[Phrase, list[Place]] = {}
        for row, start in starts:
            if len(phrase := tuple(outputs[row][start : start + size])) == size:
                seen.setdefault(phrase, []).append((row, start))
        starts = []
        for phrase, places in seen.items():
            if len(first := dict(reversed(places))) >= _FEWEST:
                repeated[phrase] = list(first.items())
                starts += places
    return repeated


def _among(words: list[str], phrases: dict[Phrase, list[Place]]) -> Iterator[Phrase]:
    for start in range(len(words)):
        for end in range(start + SHORTEST, len(words) + 1):
            if (phrase := tuple(words[start:end])) not in phrases:
                break
            yield phrase
