"""Moving a calibration's bias, so that the default threshold suits whole summaries."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import logit

from ...audit import DEFAULT_THRESHOLD, check
from ...text.document import Document
from ..interface import Checker, Claim, Verdict
from .summaries import LabelledSummary


def best_shift(rows: Iterable[LabelledSummary], checker: Checker) -> float:
    """The least change to the checker's log-odds that gives the best balanced accuracy."""
    found = [(_margin(row, checker), row.supported) for row in rows]
    good, bad = (np.sort([m for m, label in found if label == own]) for own in (True, False))
    levels = np.unique([margin for margin, _ in found if math.isfinite(margin)])
    cuts = np.concatenate([[0.0], levels[:1] - 1, (levels[:-1] + levels[1:]) / 2, levels[-1:] + 1])
    cuts = cuts[np.argsort(abs(cuts), kind="stable")]
    # The share of bad rows that fail less that of good ones, in whole numbers to keep ties exact.
    merit = bad.searchsorted(cuts) * len(good) - good.searchsorted(cuts) * len(bad)
    return -float(cuts[merit.argmax()])


def _margin(row: LabelledSummary, checker: Checker) -> float:
    """How far the weakest sentence is above the threshold, in log-odds.

    No bias moves a broken word rule or a sentence of the source's own, so those are infinite.
    """
    lenient = _Lenient(checker)
    if check(row.source, row.summary, checker=lenient).supported is False:
        return -math.inf
    return float(logit(lenient.lowest) - logit(DEFAULT_THRESHOLD))


class _Lenient:
    """Passes every claim, and remembers the lowest probability that the checker gave."""

    def __init__(self, checker: Checker) -> None:
        self._checker, self.lowest = checker, 1.0

    def judge(self, claims: Sequence[Claim], document: Document) -> list[Verdict]:
        verdicts = self._checker.judge(claims, document)
        given = [verdict.probability for verdict in verdicts if verdict.probability is not None]
        self.lowest = min([self.lowest, *given])
        return [v if v.probability is None else replace(v, probability=1.0) for v in verdicts]
