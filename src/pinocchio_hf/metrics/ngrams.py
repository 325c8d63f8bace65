"""Word n-grams, compared without case, accents or punctuation."""

from collections import Counter

Ngrams = Counter[tuple[str, ...]]


def ngrams(tokens: list[str], n: int) -> Ngrams:
    return Counter(zip(*(tokens[start:] for start in range(n)), strict=False))


def overlap_f1(first: Ngrams, second: Ngrams) -> float:
    shared = (first & second).total()
    return 2 * shared / (first.total() + second.total()) if shared else 0.0


def new_share(summary: list[str], source: list[str], n: int) -> float | None:
    """The share of the summary's n-grams that the source lacks. None if it has no n-gram."""
    written, known = ngrams(summary, n), ngrams(source, n)
    if not written:
        return None
    return sum(count for gram, count in written.items() if gram not in known) / written.total()
