"""A table of ratings, checked and indexed for the three analyses of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from .cells import label_key, number, usual_spellings
from .texts import not_one_text

CRITERIA = ("consistency", "fluency", "relevance", "coherence")
LABELS = ("dataset", "item", "system", "rater")
#: An item and a system.
Rated = tuple[str, str]


@dataclass
class RatedSet:
    """What is known of one data set."""

    items: set[str] = field(default_factory=set)
    #: By criterion, output and rater. An output that nobody rated is absent.
    scores: dict[str, dict[Rated, dict[str, float]]] = field(default_factory=dict)
    #: By metric and output.
    metrics: dict[str, dict[Rated, float]] = field(default_factory=dict)

    @property
    def outputs(self) -> set[Rated]:
        """Those with a rating of any kind."""
        return set().union(*self.scores.values())


class Ratings:
    """Each row is one rater's scores for one system's summary of one item.

    Its keys are `item`, `system`, optionally `rater` and `dataset`, the `criteria` (by default
    those of the paper's four that it has) and any automatic `metrics`. `places` name the rows in
    error messages.
    """

    def __init__(
        self,
        rows: Iterable[Mapping[str, Any]],
        criteria: Sequence[str] = (),
        metrics: Sequence[str] = (),
        scale: tuple[int, int] = (1, 5),
        places: Sequence[str] | None = None,
    ) -> None:
        rows = list(rows)
        names = {name for row in rows for name in row}
        self.criteria = not_one_text("criteria", criteria) or [c for c in CRITERIA if c in names]
        self.metrics, self.scale = not_one_text("metrics", metrics), (scale[0], scale[1])
        if scale[0] >= scale[1]:
            raise ValueError(f"a scale runs from low to high, not from {scale[0]} to {scale[1]}")
        if not self.criteria:
            raise ValueError(f"no column is named {', '.join(CRITERIA)}: name the criteria")
        for name in ["item", "system", *self.criteria, *self.metrics]:
            if name not in names:
                raise ValueError(f"no row has the column {name!r}")
        self._spellings = {
            name: usual_spellings(row.get(name) for row in rows) for name in LABELS if name in names
        }
        self.systems = [name for name in self._spellings["system"].values() if name]
        #: By the data set's name, which is "" if the rows have none.
        self.sets: dict[str, RatedSet] = {}
        for n, row in enumerate(rows):
            try:
                self._add(row)
            except ValueError as error:
                raise ValueError(f"{places[n] if places else f'row {n + 1}'}: {error}") from None
        self.criteria = [c for c in self.criteria if any(c in s.scores for s in self.sets.values())]
        if not self.criteria:
            raise ValueError("every rating is empty")

    def _add(self, row: Mapping[str, Any]) -> None:
        scores = {name: self._value(row, name) for name in [*self.criteria, *self.metrics]}
        given = {name: score for name, score in scores.items() if score is not None}
        labels = {k: usual[label_key(row.get(k))] for k, usual in self._spellings.items()}
        rated = not given.keys().isdisjoint(self.criteria)
        empty = [name for name, text in labels.items() if not text and (rated or name != "rater")]
        if empty and not given:
            return
        if empty:
            raise ValueError(f"the {empty[0]} is empty: write it on every row")
        data = self.sets.setdefault(labels.get("dataset", ""), RatedSet())
        data.items.add(labels["item"])
        output, rater = (labels["item"], labels["system"]), labels.get("rater", "")
        for name, score in given.items():
            if name in self.criteria:
                by_rater = data.scores.setdefault(name, {}).setdefault(output, {})
                earlier = by_rater.setdefault(rater, score)
                cause = f"from {rater!r}" if rater else "and no column says who rated"
            else:
                earlier = data.metrics.setdefault(name, {}).setdefault(output, score)
                cause = "on another row"
            if earlier != score:
                raise ValueError(
                    f"{name} is {score:g}, but item {output[0]!r} of {output[1]!r} "
                    f"already has {earlier:g} {cause}"
                )

    def _value(self, row: Mapping[str, Any], name: str) -> float | None:
        is_rating, (low, high) = name in self.criteria, self.scale
        try:
            score = number(row.get(name), yes_or_no=not is_rating or self.scale == (0, 1))
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
        if is_rating and score is not None and not low <= score <= high:
            raise ValueError(
                f"{name} is {score:g}, off the scale of {low} to {high}: "
                "leave a missing rating empty, or give the scale"
            )
        return score
