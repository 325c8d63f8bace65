"""The source pane: the text, cut wherever evidence, attention or reading starts or stops."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise

from ..aliases import Span
from ..report import Citation, Report
from .facts import reading_notes
from .markup import Html, join, tag
from .words import attention, whole_words

# Inline, so that a dialogue keeps its lines where a notebook strips style sheets.
_KEEP_LINES = "white-space:pre-wrap"
_UNREAD, _PASSED_OVER = "not read", "passed over"
#: The number of a sentence, or how a range was read.
Label = int | str


class SourcePane:
    """The script finds attended pieces by their number, so it never counts characters."""

    def __init__(self, report: Report) -> None:
        self._report, text = report, report.source
        coverage = attention(report.tokens, text)
        self.has_coverage = bool(coverage)
        for token in report.tokens:
            if token.attended and (span := whole_words(text, *token.attended)):
                coverage.setdefault(span, 0.0)
        self._starts: dict[int, list[Label]] = defaultdict(list)
        self._ends: dict[int, list[Label]] = defaultdict(list)
        for (start, end), label in _labelled(report):
            if (start := max(start, 0)) < (end := min(end, len(text))):
                self._starts[start].append(label)
                self._ends[end].append(label)
        edges = (edge for span in coverage for edge in span)
        self._cuts = sorted({0, len(text), *self._starts, *self._ends, *edges})
        self._coverage: dict[int, float] = defaultdict(float)
        for (start, end), weight in coverage.items():
            for cut in self._cuts[bisect_left(self._cuts, start) : bisect_left(self._cuts, end)]:
                self._coverage[cut] += weight
        self._attended = sorted(self._coverage)

    def pieces(self, span: Span) -> tuple[int, int]:
        """The number of an attended range's first piece, and how many it has."""
        first, after = (bisect_left(self._attended, edge) for edge in span)
        return first, after - first

    def html(self) -> Html:
        report = self._report
        text = tag("div", *self._runs(), kind="document", dir="auto", style=_KEEP_LINES)
        content = join([*_citations(report), text if report.source else None])
        return tag(
            "section",
            tag("h4", "Source"),
            *(tag("p", note, kind="note") for note in reading_notes(report)),
            tag(
                "div",
                content or tag("p", "This report holds no source.", kind="faint"),
                kind="source",
                tabindex=0,
                role="region",
                aria_label="Source",
            ),
            kind="right",
        )

    def _runs(self) -> Iterator[str]:
        """Stretches of text that have the same labels."""
        for (opening, labels), pieces in groupby(self._pieces(), key=lambda piece: piece[0]):
            run = join(piece for _, piece in pieces)
            if numbers := [label for label in labels if isinstance(label, int)]:
                run = _evidence(self._report, numbers, run)
            if _UNREAD in labels or _PASSED_OVER in labels:
                run = tag("span", run, kind="unused")
            yield join([*map(_label, dict.fromkeys(self._starts.get(opening, ()))), run])

    def _pieces(self) -> Iterator[tuple[tuple[int, list[Label]], str]]:
        active, run = Counter[Label](), (0, list[Label]())
        for start, end in pairwise(self._cuts):
            if start in self._starts or start in self._ends:
                active += Counter(self._starts.get(start, ()))
                active -= Counter(self._ends.get(start, ()))
                run = start, list(active)
            piece = self._report.source[start:end]
            if start in self._coverage:
                piece = tag("span", piece, data_c=f"{self._coverage[start]:.2f}")
            yield run, piece


def _labelled(report: Report) -> Iterator[tuple[Span, Label]]:
    if report.read is not None:
        yield (report.read, len(report.source)), _UNREAD
    for span in report.passed_over:
        yield span, _PASSED_OVER
    for number, sentence in enumerate(report.sentences, 1):
        for span in sentence.evidence:
            yield span, number


def _label(label: Label) -> Html:
    return tag("sup", f"[{label}]", kind="label")


def _evidence(report: Report, numbers: list[int], text: str) -> Html:
    """A passage that did not support its sentence is only the closest that was found."""
    supports = any(report.sentences[number - 1].supported for number in numbers)
    return tag("mark", text, kind="" if supports else "closest", data_s=" ".join(map(str, numbers)))


def _citations(report: Report) -> Iterator[Html]:
    """Cited passages, but for those that are already marked in the source."""
    cited: dict[tuple[str, Span], tuple[Citation, list[int]]] = {}
    for number, sentence in enumerate(report.sentences, 1):
        marked = [report.source[start:end].split() for start, end in sentence.evidence]
        for each in sentence.citations:
            if each.passage.split() not in marked:
                cited.setdefault((each.paper, each.span), (each, []))[1].append(number)
    for citation, numbers in cited.values():
        start, end = citation.span
        yield tag(
            "p",
            tag("cite", tag("bdi", citation.paper), f", characters {start:,} to {end:,}: "),
            *map(_label, numbers),
            _evidence(report, numbers, citation.passage),
            kind="citation",
            dir="auto",
        )
