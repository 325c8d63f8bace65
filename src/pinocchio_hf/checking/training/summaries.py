"""A user's labelled summaries: which can be used, and how they are split."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...aliases import Span
from ...audit import check
from ...text.document import Document
from ..interface import Claim, Verdict
from ..loading import is_in_english

_PARTS = 5


@dataclass(frozen=True)
class LabelledSummary:
    #: A text, or passages.
    source: str | tuple[str, ...]
    summary: str
    supported: bool
    #: Unsupported ranges in the summary, if they are known.
    spans: tuple[Span, ...] = ()

    @property
    def source_key(self) -> str:
        """The same for copies of a source that differ only in spacing or letter case."""
        text = self.source if isinstance(self.source, str) else " ".join(self.source)
        return " ".join(text.casefold().split())


class Screening(NamedTuple):
    #: Why `check()` could give no verdict, whatever the checker.
    problem: str | None
    is_english: bool


def screen(row: LabelledSummary) -> Screening:
    """Loads no model."""
    checker = _NotingLanguage()
    [report] = check([row.source], [row.summary], checker=checker)
    empty = "the summary makes no claim" if report.supported is None else None
    return Screening(report.error or empty, checker.all_english)


class _NotingLanguage:
    all_english = True

    def judge(self, claims: Sequence[Claim], document: Document) -> list[Verdict]:
        self.all_english &= all(is_in_english(claim.text, document) for claim in claims)
        return [Verdict(1.0) for _ in claims]


class Split(NamedTuple):
    training: list[LabelledSummary]
    calibration: list[LabelledSummary]
    held_out: list[LabelledSummary]


def split(rows: Sequence[LabelledSummary], seed: int, least_of_a_label: int) -> Split:
    """Three fifths, a fifth and a fifth. Each part has both labels, and no source is in two."""
    from sklearn.model_selection import StratifiedGroupKFold

    labels = [row.supported for row in rows]
    if min(labels.count(True), labels.count(False)) < least_of_a_label:
        raise ValueError(
            f"{'too few rows' if len(set(labels)) != 1 else 'all rows have one label'}: "
            f"{labels.count(True):,} are supported and {labels.count(False):,} unsupported, "
            f"and at least {least_of_a_label} of each are needed"
        )
    # Groups are dealt out in the order of their names, so these names shuffle them.
    groups = [hashlib.sha256(f"{seed} {row.source_key}".encode()).hexdigest() for row in rows]
    if len(set(groups)) >= _PARTS:
        folds = StratifiedGroupKFold(_PARTS).split(labels, labels, groups)
        # The first folds get the largest sources, which are best trained on.
        *training, calibration, held_out = ([rows[n] for n in own] for _, own in folds)
        parts = Split([row for fold in training for row in fold], calibration, held_out)
        if all(len({row.supported for row in part}) == 2 for part in parts):
            return parts
    raise ValueError(
        f"too few different sources ({len(set(groups)):,}): the rows of one source stay together, "
        f"and each of {_PARTS} parts needs both labels"
    )
