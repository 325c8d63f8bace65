"""A report as lines for a terminal."""

from collections.abc import Iterator
from dataclasses import replace

from ..report import Report
from ..viewer import facts
from ..viewer.passages import passages
from ..viewer.words import Words

_MOST_VETOES = 10


def verdict(supported: bool | None, score: float | None, was_read: bool = False) -> str:
    return facts.verdict_name(supported, was_read) + (
        "" if score is None else f", score {score:.2f}"
    )


def explanation(report: Report) -> Iterator[str]:
    """The short form of the page."""
    outcome = verdict(report.supported, report.score)
    if report.abstained:
        outcome = f"abstained ({facts.abstention(report)})"
    yield ", ".join([outcome, *facts.search_facts(report)])
    yield from facts.reading_notes(report)
    vetoes = facts.vetoes(report, Words(report))
    # What was taken back comes below, with its reason.
    below = {veto.text for veto in vetoes[:_MOST_VETOES]}
    yield from sentence_lines(
        replace(report, dropped=[t for t in report.dropped if t not in below])
    )
    for veto in vetoes[:_MOST_VETOES]:
        where = facts.context(report.text, veto.at)
        yield f"{veto.action} {where}: {_one_line(veto.text)} ({veto.reason})"
    if len(vetoes) > _MOST_VETOES:
        yield f"and {len(vetoes) - _MOST_VETOES:,} more, which --html shows"


def sentence_lines(report: Report) -> Iterator[str]:
    """Each sentence with its verdict, unsupported spans and evidence; then what was left out."""
    for number, sentence, *_ in passages(report):
        origin = f"{sentence.origin}, " if number and not facts.is_audit(report) else ""
        yield f"{number or '-'}. {sentence.text}"
        was_read = bool(number) and facts.is_audit(report)
        numbers = "".join(f", passage {each}" for each in sentence.passages)
        yield f"   {origin}{verdict(sentence.supported, sentence.score, was_read)}{numbers}"
        for start, end in sentence.unsupported:
            yield f"   unsupported [{start}:{end}]: {report.text[start:end]}"
        for start, end in sentence.evidence:
            yield f"   evidence [{start}:{end}]: {_one_line(report.source[start:end])}"
        for cited in sentence.citations:
            start, end = cited.span
            yield f"   cites {cited.paper} [{start}:{end}]: {_one_line(cited.passage)}"
    for text in report.dropped:
        yield f"left out: {text}"


def _one_line(text: str) -> str:
    return " ".join(text.split())
