"""How a checker does on rows that were held out, before and after it was adapted."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ...audit import DEFAULT_THRESHOLD, check
from ...metrics.bootstrap import Estimate, estimate
from ...metrics.measures import Tally
from ..interface import Checker
from .summaries import LabelledSummary

# Resampling fewer rows of a label, or fewer sources, gives an interval that is too narrow.
ENOUGH_TO_TELL = 20


@dataclass(frozen=True)
class Comparison:
    supported: int
    unsupported: int
    #: Its baseline is the starting checker, and its rows are sources.
    balanced_accuracy: Estimate
    auc_before: float
    auc_after: float

    @property
    def has_enough_rows(self) -> bool:
        return min(self.supported, self.unsupported, self.balanced_accuracy.rows) >= ENOUGH_TO_TELL


def scores(rows: Iterable[LabelledSummary], checker: Checker) -> list[float]:
    """A summary in which the checker finds no claim passes, as it does in the `check` command."""
    found = (check(row.source, row.summary, checker=checker).score for row in rows)
    return [1.0 if score is None else score for score in found]


def compare(
    rows: Sequence[LabelledSummary], before: Sequence[float], after: Sequence[float]
) -> Comparison:
    from sklearn.metrics import roc_auc_score

    labels = [row.supported for row in rows]
    accuracy = estimate(_tallies(rows, after), _tallies(rows, before))
    assert accuracy
    auc_before, auc_after = (float(roc_auc_score(labels, own)) for own in (before, after))
    return Comparison(labels.count(True), labels.count(False), accuracy, auc_before, auc_after)


def _tallies(rows: Sequence[LabelledSummary], scores: Sequence[float]) -> list[Tally]:
    """One for each source, whose rows are not independent. Both labels weigh the same in all."""
    counts = Counter(row.supported for row in rows)
    tallies: dict[str, Tally] = defaultdict(lambda: (0, 0))
    for row, score in zip(rows, scores, strict=True):
        weight, (right, total) = counts[not row.supported], tallies[row.source_key]
        is_right = (score >= DEFAULT_THRESHOLD) == row.supported
        tallies[row.source_key] = right + weight * is_right, total + weight
    return list(tallies.values())
