"""Table 4: how far raters agree with each other."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from .drawing import bars, bars_height, label, legend, panels
from .rank_statistics import contests, mean, tau
from .ratings import Rated, Ratings
from .result import Analysis, table

_MEASURES = {
    "tau": "tau",
    "exact": "exact",
    "compare": "compare",
    "lenient": "compare~",
    "kappa": "kappa",
}
Shared = dict[Rated, tuple[float, float]]


@dataclass(frozen=True)
class Agreement:
    """Each measure is a mean over the pairs of raters for whom it is defined."""

    dataset: str
    criterion: str
    rater_pairs: int
    #: The summaries that more than one rater saw.
    outputs: int
    tau: float | None
    exact: float | None
    #: How often two raters prefer the same system on an item, or both prefer neither.
    compare: float | None
    #: The paper's "compare~": how often they do not prefer opposite systems.
    lenient: float | None
    kappa: float | None


@dataclass(frozen=True)
class RaterAgreement(Analysis):
    rows: list[Agreement]
    #: How many ratings each gave. A misspelt name shows up here.
    raters: dict[str, int]

    def __str__(self) -> str:
        lines = [
            [r.dataset or None, r.criterion, r.rater_pairs, r.outputs, *_measures(r)]
            for r in self.rows
        ]
        header = ["dataset", "criterion", "rater pairs", "outputs", *_MEASURES.values()]
        return f"{table(header, lines)}\n\n{table(['rater', 'ratings'], self.raters.items())}"

    def _draw(self, figure: Any) -> None:
        datasets = list(dict.fromkeys(row.dataset for row in self.rows))
        criteria = list(dict.fromkeys(row.criterion for row in self.rows))
        found = {(row.dataset, row.criterion): _measures(row) for row in self.rows}
        grid = panels(figure, len(datasets), bars_height(len(_MEASURES) * len(criteria)))
        for axes, dataset in zip(grid, datasets, strict=True):
            series = {c: found.get((dataset, c), [None] * len(_MEASURES)) for c in criteria}
            bars(axes, list(_MEASURES.values()), series, "{:.2f}")
            axes.set(title=label(dataset), xlabel="mean agreement between two raters")
        legend(figure, axes.containers)


def rater_agreement(ratings: Ratings) -> RaterAgreement:
    """Two raters are compared on the summaries that both rated."""
    rows = []
    raters: Counter[str] = Counter()
    for dataset, data in ratings.sets.items():
        for criterion in ratings.criteria:
            scores = data.scores.get(criterion, {})
            raters.update(rater for by_rater in scores.values() for rater in by_rater)
            if shared := _by_rater_pair(scores):
                measures = map(mean, zip(*map(_between, shared), strict=True))
                outputs = len(set().union(*shared))
                rows.append(Agreement(dataset, criterion, len(shared), outputs, *measures))
    if not rows:
        raise ValueError("no summary was rated by two raters: a column must say who rated each row")
    return RaterAgreement(rows, dict(sorted(raters.items())))


def _measures(row: Agreement) -> list[float | None]:
    return [getattr(row, name) for name in _MEASURES]


def _by_rater_pair(scores: Mapping[Rated, Mapping[str, float]]) -> list[Shared]:
    shared: dict[tuple[str, str], Shared] = {}
    for output, by_rater in scores.items():
        for first, second in combinations(sorted(by_rater), 2):
            shared.setdefault((first, second), {})[output] = by_rater[first], by_rater[second]
    return list(shared.values())


def _between(shared: Shared) -> list[float | None]:
    pairs, preferences = list(shared.values()), np.sign(list(contests(shared))).tolist()
    return [
        tau(pairs),
        mean(a == b for a, b in pairs),
        mean(a == b for a, b in preferences),
        mean(a * b >= 0 for a, b in preferences),
        _kappa(pairs),
    ]


def _kappa(pairs: list[tuple[float, float]]) -> float | None:
    """Cohen's, unweighted. None if both raters only ever gave one and the same rating."""
    from sklearn.metrics import cohen_kappa_score

    ratings, codes = np.unique(np.ravel(pairs), return_inverse=True)
    return float(cohen_kappa_score(codes[::2], codes[1::2])) if len(ratings) > 1 else None
