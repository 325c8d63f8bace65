"""Table 5: how far an automatic metric agrees with the raters."""

from dataclasses import dataclass
from statistics import fmean, pstdev
from typing import Any

import numpy as np

from .drawing import label, panels
from .rank_statistics import contests, mean, mean_ratings, tau
from .ratings import Rated, Ratings
from .result import Analysis, table


@dataclass(frozen=True)
class Gaps:
    """How far apart the metric puts two systems' summaries of one item."""

    pairs: int
    mean: float | None
    deviation: float | None

    def __str__(self) -> str:
        return f"{self.mean:.3f}/{self.deviation:.3f} ({self.pairs})" if self.pairs else "-"


@dataclass(frozen=True)
class MetricFit:
    dataset: str
    criterion: str
    metric: str
    tau: float | None
    #: Where the raters preferred a system, how often the metric prefers it too.
    compare: float | None
    #: Where the raters preferred neither, and where they preferred one.
    ties: Gaps
    not_ties: Gaps
    #: The mean rating and the metric's score, for each summary that has both.
    points: list[tuple[float, float]]


@dataclass(frozen=True)
class MetricAgreement(Analysis):
    rows: list[MetricFit]

    def __str__(self) -> str:
        header = ["dataset", "criterion", "metric", "n", "tau", "compare!=", "ties", "not ties"]
        lines = [
            [r.dataset or None, r.criterion, r.metric, len(r.points), r.tau, r.compare]
            + [r.ties, r.not_ties]
            for r in self.rows
        ]
        note = "Ties and not ties: mean/deviation (pairs) of the metric's gap between two systems."
        return f"{table(header, lines)}\n\n{note}"

    def _draw(self, figure: Any) -> None:
        for axes, row in zip(panels(figure, len(self.rows)), self.rows, strict=True):
            ratings, scores = np.transpose(row.points)
            # Ratings take few values, so points would hide each other.
            spread = np.random.default_rng(0).uniform(-0.08, 0.08, len(ratings))
            axes.scatter(ratings + spread, scores, s=14, alpha=0.5, linewidths=0)
            fit = "tau is undefined" if row.tau is None else f"tau = {row.tau:.2f}"
            axes.set_title(f"{label(row.dataset)}\n{fit}".strip())
            axes.locator_params(axis="x", integer=True)
            axes.set(xlabel=f"rated {label(row.criterion)}", ylabel=label(row.metric))


def metric_agreement(ratings: Ratings, criterion: str | None = None) -> MetricAgreement:
    """Each of the ratings' metrics against one criterion, by default the first.

    A higher score is taken to be better.
    """
    criterion = criterion or ratings.criteria[0]
    if criterion not in ratings.criteria:
        raise ValueError(f"there are no ratings of {criterion!r}")
    if not ratings.metrics:
        raise ValueError("name the columns that hold a metric's scores")
    rows = []
    for dataset, data in ratings.sets.items():
        rated = mean_ratings(data.scores.get(criterion, {}))
        for metric in ratings.metrics:
            scores = data.metrics.get(metric, {})
            if both := {key: (rated[key], scores[key]) for key in sorted(rated.keys() & scores)}:
                rows.append(_fit(dataset, criterion, metric, both))
    if unused := [name for name in ratings.metrics if all(row.metric != name for row in rows)]:
        raise ValueError(f"no summary has both {criterion!r} and {unused[0]!r}")
    return MetricAgreement(rows)


def _fit(
    dataset: str, criterion: str, metric: str, both: dict[Rated, tuple[float, float]]
) -> MetricFit:
    gaps, points = list(contests(both)), list(both.values())
    compare = mean(rated * scored > 0 for rated, scored in gaps if rated)
    ties = _gaps([abs(scored) for rated, scored in gaps if not rated])
    not_ties = _gaps([abs(scored) for rated, scored in gaps if rated])
    return MetricFit(dataset, criterion, metric, tau(points), compare, ties, not_ties, points)


def _gaps(sizes: list[float]) -> Gaps:
    return Gaps(len(sizes), fmean(sizes), pstdev(sizes)) if sizes else Gaps(0, None, None)
