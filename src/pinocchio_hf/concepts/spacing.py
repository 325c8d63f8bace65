"""Words that a line's end broke, or that text extraction split or ran together."""

import re
from collections import Counter
from itertools import pairwise

from ..text.english import english
from ..text.hyphens import seam
from ..text.lexicon import stopwords, word_set

_WORD_OR_COMPOUND = re.compile(r"\w+(?:-\w+)?")
_HYPHENATED = re.compile(r"\b([^\W\d_]{1,30})[-‐] ([^\W\d_]{1,30})\b")
_LETTERS = re.compile(r"(?<!\w)([A-Za-z][a-z]{1,30})(?!\w)")
# Unlike "in", "over" or "for", these are no part of a longer word.
_STAND_ALONE = word_set("the of and that this which with are we these from")
_SHORTEST_RUN = 7


class Spacing:
    """Mends by how the same paper writes a word elsewhere, and by an English word list."""

    def __init__(self, paper: str) -> None:
        words = _WORD_OR_COMPOUND.findall(paper.lower())
        self._uses, self._pairs = Counter(words), Counter(pairwise(words))
        self._known = english().known

    def mend(self, text: str) -> str:
        parts = _LETTERS.split(_HYPHENATED.sub(self._unhyphenated, text))
        for n in range(1, len(parts), 2):
            if (
                parts[n + 1] == " "
                and n + 2 < len(parts)
                and self._is_split(parts[n], parts[n + 2])
            ):
                parts[n : n + 3] = "", "", parts[n] + parts[n + 2]
            else:
                parts[n] = self._parted(parts[n])
        return "".join(parts)

    def _unhyphenated(self, broken: re.Match[str]) -> str:
        head, tail = broken.groups()
        return head + seam(head, tail, self._uses) + tail

    def _is_split(self, head: str, tail: str) -> bool:
        """As in "pro cedure": a piece is no word, and the whole is one."""
        head, whole = head.lower(), head.lower() + tail
        is_word = self._uses[whole] or (whole in self._known and len(whole) >= _SHORTEST_RUN)
        # A word list has stray syllables too, but the paper uses a real word in other company.
        is_stump = min(self._uses[head], self._uses[tail]) < min(3, self._uses[whole])
        both_known = head in self._known and tail in self._known
        return bool(is_word) and (not both_known or (is_stump and tail not in stopwords()))

    def _parted(self, word: str) -> str:
        """As in "betweentemplates": a non-word, which the paper as often writes as two."""
        lower = word.lower()
        if len(word) < _SHORTEST_RUN or lower in self._known or word.istitle():
            return word
        for cut in range(2, len(word) - 1):
            halves = lower[:cut], lower[cut:]
            is_joined = not _STAND_ALONE.isdisjoint(halves) and self._known.issuperset(halves)
            if self._pairs[halves] + is_joined >= max(1, self._uses[lower]):
                return f"{word[:cut]} {word[cut:]}"
        return word
