"""Translations of documents, a part at a time."""

from dataclasses import replace

import torch

from ..report import Report
from ..support.sentences import Span
from .document import Document
from .writer import Output, Writer


def translate(documents: list[Document], writer: Writer) -> list[list[Output]]:
    texts = [(d.window, d.text[start:end]) for d in documents for start, end in d.parts]
    written = iter(writer.write([(window.inputs(text), text) for window, text in texts]))
    results = []
    for document in documents:
        parts = [next(written) for _ in document.parts]
        outputs = [_joined(document, list(each), writer) for each in zip(*parts, strict=True)]
        results.append(outputs or writer.abstentions(document.text, "empty_source"))
    return results


def _joined(document: Document, outputs: list[Output], writer: Writer) -> Output:
    """A translation with a hole in it would pass for a whole one, so it is an abstention."""
    source, reports = document.text, [output.report for output in outputs]
    whole = Report("", source, reports[0].policy, read=document.read)
    whole.backtracks = sum(report.backtracks for report in reports)
    pairs = list(zip(document.parts, reports, strict=True))
    if failed := [(span, report.reason) for span, report in pairs if report.abstained]:
        whole.abstained, whole.reason = True, failed[0][1]
        whole.passed_over = [span for span, _ in failed]
        whole.taken_back = [replace(step, at=0) for r in reports for step in r.taken_back]
        whole.dropped = [report.text or "".join(report.dropped) for report in reports]
        return Output(whole, torch.empty(0, dtype=torch.long))
    end = 0
    for span, report in pairs:
        if whole.text:
            whole.text += "\n" * source.count("\n", end, span[0]) or " "
        _append(whole, report, span)
        end = span[1]
    if len(outputs) == 1:
        return Output(whole, outputs[0].ids)
    ids = writer.tokenizer(text_target=whole.text, verbose=False)["input_ids"]
    return Output(whole, torch.tensor(ids))


def _append(whole: Report, part: Report, span: Span) -> None:
    start = span[0]
    whole.sentences += [replace(sentence, evidence=[span]) for sentence in part.sentences]
    whole.taken_back += [replace(step, at=step.at + len(whole.text)) for step in part.taken_back]
    for token in part.tokens:
        token.attended = token.attended and (token.attended[0] + start, token.attended[1] + start)
        token.attention = [(a + start, b + start, weight) for a, b, weight in token.attention]
    whole.tokens += part.tokens
    whole.dropped += part.dropped
    whole.text += part.text
