"""Finding words by how they begin."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator


class Prefixes:
    def __init__(self, words: Iterable[str]) -> None:
        self._words = sorted(words)

    def completions(self, prefix: str) -> Iterator[str]:
        for i in range(bisect_left(self._words, prefix), len(self._words)):
            if not self._words[i].startswith(prefix):
                return
            yield self._words[i]

    def __contains__(self, word: str) -> bool:
        return next(self.completions(word), None) == word

    def has(self, prefix: str) -> bool:
        return next(self.completions(prefix), None) is not None
