"""What the analyses of ratings share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from statistics import fmean

from .ratings import Rated


def tau(pairs: Iterable[tuple[float, float]]) -> float | None:
    """Kendall's tau-b, which allows for ties. None if either side never varies."""
    from scipy import stats

    sides = list(zip(*pairs, strict=True))
    if not sides or any(len(set(side)) < 2 for side in sides):
        return None
    return float(stats.kendalltau(*sides).statistic)


def mean(values: Iterable[float | None]) -> float | None:
    """Of those that are defined."""
    defined = [value for value in values if value is not None]
    return fmean(defined) if defined else None


def mean_ratings(scores: Mapping[Rated, Mapping[str, float]]) -> dict[Rated, float]:
    """One figure an output, so that a summary rated three times does not count thrice."""
    return {output: fmean(by_rater.values()) for output, by_rater in scores.items()}


def contests(scores: Mapping[Rated, Sequence[float]]) -> Iterator[tuple[float, ...]]:
    """For each two systems' summaries of one item, the difference in each of their scores."""
    by_item: dict[str, list[Sequence[float]]] = {}
    for (item, _), each in scores.items():
        by_item.setdefault(item, []).append(each)
    for outputs in by_item.values():
        for first, second in combinations(outputs, 2):
            yield tuple(a - b for a, b in zip(first, second, strict=True))
