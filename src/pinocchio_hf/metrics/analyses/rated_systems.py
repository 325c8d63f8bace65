"""Table 2: each system's ratings, and whether they differ from a baseline's."""

from collections import Counter
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from .cells import label_key
from .drawing import bars, bars_height, label, legend, panels
from .rank_statistics import mean, mean_ratings
from .ratings import RatedSet, Ratings
from .result import Analysis, p_value, percent, table

LEVEL = 0.01


@dataclass(frozen=True)
class SystemRating:
    """One system on one criterion."""

    dataset: str
    criterion: str
    system: str
    #: Its rated summaries.
    n: int
    mean: float
    #: The shares rated at the top of the scale, and within one point of it.
    top: float
    near_top: float
    #: With `top` as precision, and recall over all the data set's items.
    f1: float
    #: The Mann-Whitney test against the baseline. None, like what follows, for the baseline.
    u: float | None = None
    p: float | None = None
    #: Of the items rated for both, the shares where it was rated above and below the baseline.
    better: float | None = None
    worse: float | None = None


@dataclass(frozen=True)
class RatingTable(Analysis):
    baseline: str
    scale: tuple[int, int]
    rows: list[SystemRating]

    def __str__(self) -> str:
        low, high = self.scale
        header = ["dataset", "criterion", "system", "n", f"={high}", f">={high - 1}", "F1", "mean"]

        def line(r: SystemRating) -> list[Any]:
            shares = percent(r.top), percent(r.near_top) if high - low > 1 else None
            test = p_value(r.p, LEVEL), percent(r.better), percent(r.worse)
            return [r.dataset or None, r.criterion, r.system, r.n, *shares, r.f1, r.mean, *test]

        lines = map(line, self.rows)
        note = f"* p < {LEVEL}, Mann-Whitney U test, against {self.baseline!r}."
        return f"{table([*header, 'p', 'better', 'worse'], lines)}\n\n{note}"

    def _draw(self, figure: Any) -> None:
        datasets = list(dict.fromkeys(row.dataset for row in self.rows))
        criteria = list(dict.fromkeys(row.criterion for row in self.rows))
        systems = list(dict.fromkeys(row.system for row in self.rows))
        tops = {(row.dataset, row.criterion, row.system): row.top for row in self.rows}
        grid = panels(figure, len(datasets), bars_height(len(criteria) * (len(systems) + 1)))
        for axes, dataset in zip(grid, datasets, strict=True):
            bars(
                axes, criteria, {s: [tops.get((dataset, c, s)) for c in criteria] for s in systems}
            )
            axes.set(xlim=(0, 1.15), title=label(dataset), xlabel=f"rated {self.scale[1]}")
        legend(figure, axes.containers)


def rating_table(ratings: Ratings, baseline: str | None = None) -> RatingTable:
    """The `baseline` is the first system in the rows, unless it is named."""
    known = {label_key(system): system for system in ratings.systems}
    first = ratings.systems[0] if baseline is None else known.get(label_key(baseline))
    if first is None:
        raise ValueError(
            f"no system {baseline!r} among {', '.join(map(repr, ratings.systems[:20]))}"
        )
    systems = list(dict.fromkeys([first, *ratings.systems]))
    rows = [
        row
        for dataset, data in ratings.sets.items()
        for criterion in ratings.criteria
        for row in _rows(dataset, criterion, data, systems, ratings.scale[1])
    ]
    return RatingTable(first, ratings.scale, rows)


def _rows(
    dataset: str, criterion: str, data: RatedSet, systems: list[str], high: int
) -> list[SystemRating]:
    scores = data.scores.get(criterion, {})
    means: dict[str, dict[str, float]] = {system: {} for system in systems}
    for (item, system), score in mean_ratings(scores).items():
        means[system][item] = score
    answered = Counter(system for _, system in data.outputs)
    rows = []
    for system in filter(means.get, systems):
        rated = [scores[item, system].values() for item in means[system]]
        top, near_top = (
            fmean(fmean(score >= least for score in each) for each in rated)
            for least in (high, high - 1)
        )
        f1 = 2 * top * answered[system] / (answered[system] + len(data.items))
        figures = len(rated), fmean(means[system].values()), top, near_top, f1
        test = _against(means[system], means[systems[0]]) if system != systems[0] else {}
        rows.append(SystemRating(dataset, criterion, system, *figures, **test))
    return rows


def _against(ours: dict[str, float], theirs: dict[str, float]) -> dict[str, Any]:
    from scipy import stats

    if not theirs:
        return {}
    test = stats.mannwhitneyu(list(ours.values()), list(theirs.values()))
    gaps = [score - theirs[item] for item, score in ours.items() if item in theirs]
    return {
        "u": float(test.statistic),
        "p": float(test.pvalue) if len({*ours.values(), *theirs.values()}) > 1 else 1.0,
        "better": mean(gap > 0 for gap in gaps),
        "worse": mean(gap < 0 for gap in gaps),
    }
