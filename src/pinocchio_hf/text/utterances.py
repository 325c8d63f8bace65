"""Speech with no punctuation, as pieces of about a sentence."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..aliases import Span
from .lexicon import word_set

# Speech with no punctuation is cut before words that tend to open a sentence.
_OPENERS = word_set("okay ok so um uh but now anyway well also then and we i they he she it the")
_LEADS_ON = word_set(
    "that if unless whether when because until than as and but or so then of to in on at for with "
    "from by about is are was were said says think thought know not no never the a um uh okay"
)
_FEWEST_WORDS, _MOST_WORDS = 8, 40


def utterances(text: str, start: int, end: int) -> Iterator[Span]:
    """A run of words with no sentence end, cut where a sentence may have ended."""
    words = list(re.compile(r"\S{1,300}").finditer(text, start, end))
    ease = [0.0, *(_ease_of_cut(*pair) for pair in pairwise(words))]
    first = 0
    while first < len(words):
        cuts = range(first + _FEWEST_WORDS, min(first + _MOST_WORDS, len(words) - 3))
        last = max(cuts, key=lambda n: (ease[n], -n if ease[n] else n), default=len(words))
        if len(words) - first <= _MOST_WORDS and (last == len(words) or ease[last] < 1):
            last = len(words)
        yield words[first].start(), words[last - 1].end()
        first = last


def _ease_of_cut(before: re.Match[str], after: re.Match[str]) -> float:
    if before[0].lower() in _LEADS_ON:
        return 0
    word = after[0].lower()
    return (word in _OPENERS) * (0.5 if word in ("the", "it", "and") else 1)
