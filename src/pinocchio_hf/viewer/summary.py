"""The summary pane: each sentence and its verdict, each word's record, and what was vetoed."""

import json
from bisect import bisect_left
from collections.abc import Iterator
from heapq import nlargest
from itertools import groupby
from math import isfinite

from ..report import Report
from . import facts
from .markup import Html, join, tag
from .passages import Passage, passages
from .source import SourcePane
from .words import Word, Words, attention, whole_words

_SIGNS = {True: "✓", False: "✗", None: "?"}
_ORIGINS = {
    "model": "the model's own words",
    "steered": "written again, steered toward the evidence",
    "copied": "copied from the source, perhaps shortened",
}
_MOST_ATTENDED = 6


def verdict(supported: bool | None, was_read: bool = False) -> Html:
    name, kind = facts.verdict_name(supported, was_read), facts.VERDICTS[supported]
    sign = _SIGNS[supported] if name == kind else "–"
    return tag("b", f"{sign} {name}", kind=f"verdict {kind.replace(' ', '-')}")


def score(value: float | None) -> str | None:
    return None if value is None else f"score {value:.2f}"


class SummaryPane:
    def __init__(self, report: Report, source: SourcePane) -> None:
        self._report, self._source, self._words = report, source, Words(report)
        self._vetoes = facts.vetoes(report, self._words)
        self._unsupported = bytearray(len(report.text))
        for start, end in (span for each in report.sentences for span in each.unsupported):
            start, end = (min(max(edge, 0), len(report.text)) for edge in (start, end))
            self._unsupported[start:end] = b"\1" * (end - start)
        self._checks: dict[str, int] = {}
        #: How many vetoes belong to the words written so far.
        self._vetoes_placed = 0

    def html(self) -> Html:
        report = self._report
        items = [self._item(passage) for passage in passages(report)]
        if report.abstained:
            body = tag("p", tag("b", "Abstained"), f" ({facts.abstention(report)}).", kind="note")
        elif items:
            body = tag("ol", *items, kind="sentences", data_checks=json.dumps(list(self._checks)))
        else:
            body = tag("p", "The text is empty.", kind="faint")
        return tag("section", tag("h4", "Summary"), body, kind="left")

    def wanted(self) -> Html:
        """What the model wanted to say, and did not."""
        report, parts = self._report, []
        if report.dropped:
            why = {step.text: f" ({step.reason})" for step in report.taken_back}
            items = (tag("li", tag("del", t, dir="auto"), why.get(t)) for t in report.dropped)
            parts += [tag("h4", "Left out"), tag("ul", *items, kind="dropped")]
        if self._vetoes:
            heading = tag("summary", f"Refused or taken back ({len(self._vetoes):,})")
            steps = tag("ul", *map(self._veto, self._vetoes), kind="vetoes")
            parts.append(tag("details", heading, steps))
        return tag("section", *parts, kind="wanted") if parts else Html()

    def _veto(self, veto: facts.Veto) -> Html:
        where = facts.context(self._report.text, veto.at)
        text = tag("del", veto.text, dir="auto")
        return tag("li", f"{veto.action} ", text, f" ({veto.reason})", tag("i", f" {where}"))

    def _item(self, passage: Passage) -> Html:
        sentence = passage.sentence
        origin = None
        if passage.number and not facts.is_audit(self._report):
            origin = tag(
                "span", sentence.origin, kind="origin", title=_ORIGINS.get(sentence.origin)
            )
        cited = (tag("cite", paper, dir="auto") for paper in facts.papers(sentence))
        outcome = verdict(sentence.supported, bool(passage.number) and facts.is_audit(self._report))
        numbers = (f"passage {number}" for number in sentence.passages)
        notes = join([outcome, score(sentence.score), origin, *cited, *numbers], " · ")
        text = join(self._text(passage)) or sentence.text
        return tag(
            "li",
            tag("div", text, kind="text", dir="auto"),
            tag("small", notes),
            value=passage.number,
            data_origin=origin and sentence.origin,
        )

    def _text(self, passage: Passage) -> Iterator[str]:
        cursor = passage.start
        for word in self._words.between(passage.start, passage.end):
            yield self._marked(cursor, word.start)
            yield self._word(word)
            cursor = word.end
        yield self._marked(cursor, passage.end)

    def _word(self, word: Word) -> Html:
        first = self._vetoes_placed
        self._vetoes_placed = bisect_left(self._vetoes, word.end, key=lambda veto: veto.at)
        actions = {veto.action for veto in self._vetoes[first : self._vetoes_placed]}
        numbers = (word.mean(field) for field in ("p_gen", "entropy", "coverage"))
        # The script's `record` reads this. It is a bare list, since a page may hold thousands.
        record = [
            self._checks.setdefault(word.check, len(self._checks)),
            *(round(n, 2) if n is not None and isfinite(n) else None for n in numbers),
            list(self._attention(word)),
            *((first, self._vetoes_placed) if actions else ()),
        ]
        return tag(
            "span",
            self._marked(word.start, word.end),
            kind=" ".join(sorted(action.replace(" ", "-") for action in actions)),
            data_w=json.dumps(record, separators=(",", ":")),
        )

    def _attention(self, word: Word) -> Iterator[int | None]:
        """In threes: a first piece of source, a count of pieces, and a percentage if known."""
        source = self._report.source
        weights = attention(word.tokens, source)
        for span in nlargest(_MOST_ATTENDED, weights, key=weights.__getitem__):
            if percent := round(100 * weights[span] / len(word.tokens)):
                yield from (*self._source.pieces(span), percent)
        if not weights:
            peaks = (whole_words(source, *t.attended) for t in word.tokens if t.attended)
            for span in dict.fromkeys(filter(None, peaks)):
                yield from (*self._source.pieces(span), None)

    def _marked(self, start: int, end: int) -> Html:
        pieces = []
        for unsupported, run in groupby(self._unsupported[start:end]):
            piece = self._report.text[start : (start := start + len(list(run)))]
            if unsupported:
                piece = tag("mark", tag("b", piece), kind="invented", title="unsupported")
                # Without a style sheet, the mark alone would look like evidence.
                if not any(self._unsupported[start : start + 1]):
                    piece = join([piece, tag("sup", "✗", kind="label unsupported")])
            pieces.append(piece)
        return join(pieces)
