"""Table 6, middle: the words of references that their sources do not support."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ...aliases import Span
from ...report import Report
from .drawing import label, panels
from .new_words import new_words, word_count
from .result import Analysis, percent, table
from .texts import Systems, Texts, columns, source_column

_COMMONEST = 12


@dataclass(frozen=True)
class SummaryWords:
    words: int
    unsupported: list[str]
    #: Those of `unsupported` that are names or numbers.
    names_and_numbers: list[str]

    @property
    def share(self) -> float:
        return len(self.unsupported) / self.words if self.words else 0.0


@dataclass(frozen=True)
class Unsupported:
    #: Of all words of all summaries.
    share: float
    #: The share of summaries with any unsupported word, and with such a name or number.
    with_any: float
    with_name_or_number: float
    commonest: dict[str, int]
    #: One a row, and None where there is no summary.
    rows: list[SummaryWords | None]


@dataclass(frozen=True)
class UnsupportedWords(Analysis):
    checked: bool
    summaries: dict[str, Unsupported]

    def __str__(self) -> str:
        header = [
            "summaries",
            "rows",
            "unsupported words",
            "rows with any",
            "with a name or number",
        ]
        lines = [
            [
                name,
                sum(map(bool, u.rows)),
                *map(percent, [u.share, u.with_any, u.with_name_or_number]),
            ]
            for name, u in self.summaries.items()
        ]
        commonest = [
            [name, ", ".join(f"{word} {n}" for word, n in found.commonest.items())]
            for name, found in self.summaries.items()
        ]
        judge = (
            "A word counts if the source lacks it and the checker fails its sentence."
            if self.checked
            else "A word counts if the source lacks it, so a paraphrase counts too."
        )
        return "\n\n".join([table(header, lines), table(["", "commonest"], commonest), judge])

    def _draw(self, figure: Any) -> None:
        pairs = zip(panels(figure, len(self.summaries)), self.summaries.items(), strict=True)
        for axes, (name, found) in pairs:
            share_histogram(axes, [row.share for row in found.rows if row])
            axes.set_title(f"{label(name)}\n{found.share:.1%} of words unsupported")


def unsupported_words(
    sources: Texts, summaries: Systems, checker: Any = None, **options: Any
) -> UnsupportedWords:
    """The content words that a source lacks in any inflection.

    With a `checker`, only those in sentences that `check()` fails. It stands in for the paper's
    annotators, who let off words whose meaning follows from the source. `options` go to `check()`.
    """
    texts = source_column(sources)
    named = columns(summaries, "references", len(texts))
    found = {
        name: _totals(judge(texts, written, audits(texts, written, checker, **options)))
        for name, written in named.items()
    }
    return UnsupportedWords(checker is not None, found)


def audits(
    sources: list[str], summaries: list[str], checker: Any, **options: Any
) -> dict[int, Report]:
    """`check()`'s report by row, for the rows with a summary. Empty without a checker."""
    if checker is None:
        if options:
            raise ValueError(f"{min(options)} applies only with a checker")
        return {}
    from ...audit import check

    rows = [n for n, summary in enumerate(summaries) if summary]
    pairs = [sources[n] for n in rows], [summaries[n] for n in rows]
    return dict(zip(rows, check(*pairs, checker=checker, **options), strict=True))


def judge(
    sources: list[str], summaries: list[str], reports: dict[int, Report]
) -> list[SummaryWords | None]:
    pairs = enumerate(zip(sources, summaries, strict=True))
    return [_row(a, b, reports.get(n)) if b else None for n, (a, b) in pairs]


def share_histogram(axes: Any, *shares: Sequence[float]) -> None:
    # A bar holds its upper edge, as the filter keeps a share that equals its limit.
    edges = [0, *(n / 20 + 1e-9 for n in range(1, 21))]
    axes.hist(shares, edges, stacked=True, rwidth=0.92)
    axes.xaxis.set_major_formatter("{x:.0%}")
    axes.locator_params(axis="y", integer=True)
    axes.set(xlabel="unsupported share of a summary's words", ylabel="summaries")


def _row(source: str, summary: str, report: Report | None) -> SummaryWords:
    words = new_words(source, summary)
    if report:
        passed = list(_passed(report))
        words = [word for word in words if not any(a <= word.start < b for a, b in passed)]
    specific = [word.text for word in words if word.name_or_number]
    return SummaryWords(word_count(summary), [word.text for word in words], specific)


def _passed(report: Report) -> Iterator[Span]:
    start = -1
    for sentence in report.sentences:
        start = report.text.index(sentence.text, start + 1)
        if sentence.supported is not False:
            yield start, start + len(sentence.text)


def _totals(rows: list[SummaryWords | None]) -> Unsupported:
    given = [row for row in rows if row]
    counts = Counter(word.lower() for row in given for word in row.unsupported)
    return Unsupported(
        counts.total() / max(1, sum(row.words for row in given)),
        sum(bool(row.unsupported) for row in given) / len(given),
        sum(bool(row.names_and_numbers) for row in given) / len(given),
        dict(counts.most_common(_COMMONEST)),
        rows,
    )
