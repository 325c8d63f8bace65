"""Finds listed words and phrases in a text, whatever their case, accents and punctuation."""

from collections.abc import Iterable, Iterator

from ...text.lexicon import plain_words


class Terms:
    def __init__(self, terms: Iterable[str]) -> None:
        self._names: dict[tuple[str, ...], str] = {}
        for term in terms:
            if not (words := tuple(plain_words(term))):
                raise ValueError(f"{term!r} has no letter or digit to look for")
            self._names.setdefault(words, term)
        self._sizes = sorted({len(words) for words in self._names}, reverse=True)

    def __len__(self) -> int:
        return len(self._names)

    def find(self, text: str) -> Iterator[str]:
        """In order. The longest wins, so "wing back" is not also "back"."""
        words, start = plain_words(text), 0
        while start < len(words):
            runs = (tuple(words[start : start + size]) for size in self._sizes)
            found = next((run for run in runs if run in self._names), ())
            if found:
                yield self._names[found]
            start += len(found) or 1


def mentions(text: str, term: str) -> bool:
    return f" {' '.join(plain_words(term))} " in f" {' '.join(plain_words(text))} "
