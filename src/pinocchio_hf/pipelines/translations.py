"""Translations of documents, a part at a time."""

from dataclasses import replace

from ..report import Report
from ..support.prompt import translation_request
from .document import Document
from .joining import append, with_ids
from .writer import Output, Writer


def translate(documents: list[Document], writer: Writer) -> list[list[Output]]:
    texts = [(d.window, d.shown[part]) for d in documents for part in d.parts]
    written = writer.write_parts([(window.inputs(text), text) for window, text in texts])
    results = []
    for document in documents:
        parts = [next(written) for _ in document.parts]
        outputs = [_joined(document, list(each), writer) for each in zip(*parts, strict=True)]
        results.append(outputs or writer.abstentions(document.text, "empty_source"))
    return results


def _joined(document: Document, outputs: list[Output], writer: Writer) -> Output:
    """A translation with a hole in it would pass for a whole one, so it is an abstention."""
    source, reports = str(document.text), [output.report for output in outputs]
    whole = Report("", source, reports[0].policy, read=document.read)
    pairs = list(zip(document.parts, reports, strict=True))
    if failed := [(span, report.reason) for span, report in pairs if report.abstained]:
        whole.abstained, whole.reason = True, failed[0][1]
        whole.passed_over = [span for span, _ in failed]
        whole.taken_back = [replace(step, at=0) for r in reports for step in r.taken_back]
        whole.dropped = [report.text or "".join(report.dropped) for report in reports]
        whole.backtracks = sum(report.backtracks for report in reports)
        return with_ids(whole, writer)
    end = translation_request(source)
    for span, report in pairs:
        for sentence in report.sentences:
            sentence.evidence = [span]
        whole.text += _between(source[end : span[0]], bool(whole.text))
        append(whole, report, "", span[0])
        end = span[1]
    whole.text += source[end : document.read].rstrip()
    is_one = whole.text == reports[0].text
    return Output(whole, outputs[0].ids) if is_one else with_ids(whole, writer)


def _between(gap: str, follows_text: bool) -> str:
    """The source's line breaks, and any bullet, number, markup or code among them."""
    if gap.strip():
        return gap if follows_text else gap.lstrip()
    return ("\n" * gap.count("\n") or " ") if follows_text else ""
