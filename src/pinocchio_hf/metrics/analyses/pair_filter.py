"""Drops the training pairs whose reference says more than its source."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from ...report import Report
from .drawing import legend, panels
from .result import Analysis, percent, table
from .texts import Texts, column, source_column
from .unsupported import SummaryWords, audits, judge, share_histogram

MAX_UNSUPPORTED = 0.25


@dataclass(frozen=True)
class FilteredPairs(Analysis):
    #: Positions among the pairs, from 0.
    kept: list[int]
    #: For each pair: why it was dropped (None if it was kept), and its unsupported words.
    reasons: list[str | None]
    rows: list[SummaryWords | None]

    @property
    def dropped(self) -> int:
        return len(self.reasons) - len(self.kept)

    def to_dict(self) -> dict[str, Any]:
        return {"dropped": self.dropped, **super().to_dict()}

    def __str__(self) -> str:
        counts = {"kept": len(self.kept), "dropped": self.dropped}
        counts |= {f"- {why}": n for why, n in Counter(filter(None, self.reasons)).most_common()}
        lines = [[name, n, percent(n / len(self.reasons))] for name, n in counts.items()]
        return table(["", "pairs", "share"], lines)

    def _draw(self, figure: Any) -> None:
        shares: dict[str, list[float]] = {"kept": []}
        for row, why in zip(self.rows, self.reasons, strict=True):
            if row:
                shares.setdefault(f"dropped: {why}" if why else "kept", []).append(row.share)
        (axes,) = panels(figure, 1)
        share_histogram(axes, *shares.values())
        for drawn, name in zip(axes.containers, shares, strict=True):
            drawn.set_label(name)
        axes.set_title(f"{self.dropped} of {len(self.reasons)} pairs dropped")
        legend(figure, axes.containers)


def filter_pairs(
    sources: Texts,
    references: Texts,
    max_unsupported: float | None = None,
    checker: Any = None,
    **options: Any,
) -> FilteredPairs:
    """Keeps a pair if its source has every name and number of its reference, and lacks at most
    `max_unsupported` of its words (by default a quarter).

    With a `checker`, it keeps the pairs that `check()` passes instead. `options` go to `check()`.
    """
    if max_unsupported is not None and checker is not None:
        raise ValueError("give either a checker or a limit on unsupported words, not both")
    limit = MAX_UNSUPPORTED if max_unsupported is None else max_unsupported
    if not 0 <= limit <= 1:
        raise ValueError(f"max_unsupported must be from 0 to 1, not {limit}")
    texts = source_column(sources)
    targets = column("references", references, len(texts))
    reports = audits(texts, targets, checker, **options)
    rows = judge(texts, targets, reports)
    reasons = [_reason(row, reports.get(n), limit) for n, row in enumerate(rows)]
    return FilteredPairs([n for n, why in enumerate(reasons) if not why], reasons, rows)


def _reason(row: SummaryWords | None, report: Report | None, limit: float) -> str | None:
    if not row or not row.words:
        return "no words in the reference"
    if report:
        return None if report.supported else "failed the check"
    if row.names_and_numbers:
        return "new name or number"
    return f"over {100 * limit:g}% new words" if row.share > limit else None
