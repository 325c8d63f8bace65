"""A report as a static HTML fragment: no script, no network, and nothing told by colour alone."""

from collections import defaultdict
from collections.abc import Iterable
from html import escape
from itertools import pairwise

from ..report import Report, Sentence, Span

# Colours come from the page around it, so the fragment suits light and dark alike.
_STYLE = """<style>
.pinocchio{display:flex;flex-wrap:wrap;gap:0 2em;font:15px/1.5 system-ui,sans-serif;text-align:left}
.pinocchio section{flex:1 1 20em;min-width:0;overflow-wrap:anywhere}
.pinocchio h3{font-size:1em;margin:.8em 0 .4em;border-bottom:1px solid #8888}
.pinocchio li{margin-bottom:.6em}
.pinocchio small{display:block}
.pinocchio mark{color:inherit;background:#3b82f633;text-decoration:underline}
.pinocchio mark.unsupported{background:#ef444433;text-decoration:underline wavy;font-weight:bold}
.pinocchio sup{font-weight:bold}
.pinocchio .source{white-space:pre-wrap;max-height:32em;overflow:auto}
</style>"""
_VERDICTS = {True: "✓ supported", False: "✗ not supported", None: "no sentence check"}


def render(report: Report) -> str:
    return (
        f'{_STYLE}<div class="pinocchio">'
        f"<section><h3>Summary</h3>{_summary(report)}{_dropped(report)}</section>"
        f"<section><h3>Source</h3>{_source(report)}</section></div>"
    )


def _summary(report: Report) -> str:
    if report.abstained:
        return f"<p><b>Abstained:</b> <code>{escape(str(report.reason))}</code></p>"
    facts = _facts(report.supported, report.score, report.policy and f"policy: {report.policy}")
    if not report.sentences:
        return f'{facts}<p dir="auto">{escape(report.text)}</p>'
    items, end = [], 0
    for sentence in report.sentences:
        start = max(report.text.find(sentence.text, end), end)
        end = start + len(sentence.text)
        items.append(_sentence(sentence, start))
    return f"{facts}<ol>{''.join(items)}</ol>"


def _sentence(sentence: Sentence, offset: int) -> str:
    spans = [((start - offset, end - offset), "") for start, end in sentence.unsupported]
    text = _marked(sentence.text, spans, '<mark class="unsupported" title="not in the source">')
    origin = f"origin: {sentence.origin}"
    return f'<li dir="auto">{text}{_facts(sentence.supported, sentence.score, origin)}</li>'


def _facts(supported: bool | None, score: float | None, detail: str) -> str:
    facts = [_VERDICTS[supported], "" if score is None else f"score {score:.2f}", detail]
    return f"<small>{escape(' · '.join(filter(None, facts)))}</small>"


def _dropped(report: Report) -> str:
    items = "".join(f'<li dir="auto"><del>{escape(text)}</del></li>' for text in report.dropped)
    return f"<h3>Left out</h3><ul>{items}</ul>" if items else ""


def _source(report: Report) -> str:
    evidence = [
        (span, f"[{number}]")
        for number, sentence in enumerate(report.sentences, 1)
        for span in sentence.evidence
    ]
    text = _marked(report.source, evidence, '<mark title="evidence">')
    note = ""
    if report.read is not None and report.read < (length := len(report.source)):
        note = f"<p><b>Truncated:</b> read the first {report.read:,} of {length:,} characters.</p>"
    return f'{note}<div class="source" dir="auto" tabindex="0">{text}</div>'


def _marked(text: str, spans: Iterable[tuple[Span, str]], opening: str) -> str:
    """Escaped text with each range marked, and its label before it. Ranges may overlap."""
    labels: dict[int, str] = defaultdict(str)
    changes: dict[int, int] = defaultdict(int)
    for (start, end), label in spans:
        start, end = max(start, 0), min(end, len(text))
        if start < end:
            labels[start] += label
            changes[start] += 1
            changes[end] -= 1
    pieces, depth = [], 0
    for start, end in pairwise(sorted({0, len(text), *changes})):
        depth += changes[start]
        piece = escape(text[start:end])
        if labels[start]:
            pieces.append(f"<sup>{labels[start]}</sup>")
        pieces.append(f"{opening}{piece}</mark>" if depth else piece)
    return "".join(pieces)
