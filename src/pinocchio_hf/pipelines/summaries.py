"""Summaries of documents, by sections and notes for those that a model cannot read at once."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, dropwhile, pairwise

from ..aliases import Span
from ..report import Report
from ..text.references import is_stranded
from .document import Document
from .joining import append, with_ids
from .window import Inputs, Window
from .writer import Output, Writer

# Notes that come to little more than the summary leave a model that favours the start of its
# input no way to ignore the later parts.
_NOTES_PER_SUMMARY = 2
_SHORTEST_NOTE = 64
_MOST_SECTIONS, _LEAST_SHARE = 4, 48
_NO_LENGTHS = dict.fromkeys(["max_length", "min_length", "min_new_tokens"])
# What the caller asked of the summary does not hold for the notes.
_FOR_NOTES = _NO_LENGTHS | {"num_return_sequences": 1, "streamer": None}


def summarise(documents: list[Document], writer: Writer) -> list[list[Output]]:
    short = [(document.inputs, document.text) for document in documents if document.inputs]
    written, results = writer.write(short), []
    for document in documents:
        if document.parts:
            outputs = _summarise_long(document, writer)
        elif document.inputs:
            outputs = next(written)
        else:
            outputs = writer.abstentions(document.text, "empty_source")
        for output in outputs:
            output.report.read = document.read
        results.append(outputs)
    return results


def _summarise_long(document: Document, writer: Writer) -> list[Output]:
    """Summarisers favour the start of what they read, so each section has its share of the room."""
    parts, length = document.parts, writer.setting("max_new_tokens", "max_length")
    sentences = writer.processor.policy.max_sentences
    count = min(
        len(parts) // 2, length // _LEAST_SHARE, sentences or _MOST_SECTIONS, _MOST_SECTIONS
    )
    # A stream cannot be joined, and a caller's own stop would hold for one section only.
    if count < 2 or writer.follows_one_row or (sentences and writer.is_borrowed):
        return _summarise_section(document, writer)
    least = writer.setting("min_new_tokens", "min_length") or 0
    shares = {"max_new_tokens": length // count, "min_new_tokens": least // count}
    writer = replace(writer, settings=writer.settings | _NO_LENGTHS | shares)
    writers = [
        writer.limited_to((sentences + n) // count) if sentences else writer
        for n in reversed(range(count))
    ]
    edges = [len(parts) * n // count for n in range(count + 1)]
    sections = [replace(document, parts=parts[a:b]) for a, b in pairwise(edges)]
    written = list(map(_summarise_section, sections, writers))
    return [_joined(outputs, writer) for outputs in zip(*written, strict=True)]


def _summarise_section(section: Document, writer: Writer) -> list[Output]:
    inputs, passed_over = _condense(section, writer)
    outputs = writer.abstentions(section.text, "unsupported")
    if inputs:
        [outputs] = writer.write([(inputs, section.text)])
    for output in outputs:
        output.report.passed_over = (
            section.parts if output.report.abstained else sorted(passed_over)
        )
    return outputs


def _joined(outputs: Sequence[Output], writer: Writer) -> Output:
    reports = [output.report for output in outputs]
    whole = Report("", reports[0].source, reports[0].policy, passages=reports[0].passages)
    for report in reports:
        whole.passed_over += report.passed_over
        append(whole, _going_on_from(whole, report) if whole.text else report)
    answered = [report for report in reports if report.text]
    if not answered:
        whole.abstained, whole.reason = reports[0].abstained, reports[0].reason
    elif all(report.supported for report in answered):
        whole.supported, whole.score = True, min(report.score or 0.0 for report in answered)
    return with_ids(whole, writer)


def _going_on_from(before: Report, section: Report) -> Report:
    """Without repeats, or an opening pronoun, which would now point into another section."""
    said = {sentence.text for sentence in before.sentences}
    own = list(dropwhile(lambda sentence: is_stranded(sentence.text), section.sentences))
    # A repeat stays if a pronoun after it needs it.
    leans = any(is_stranded(sentence.text) for sentence in own)
    kept = [sentence for sentence in own if leans or sentence.text not in said]
    if len(kept) == len(section.sentences):
        return section
    text = " ".join(sentence.text for sentence in kept)
    dropped = section.dropped + [s.text for s in section.sentences if s not in kept]
    return replace(section, text=text, sentences=kept, dropped=dropped, tokens=[], taken_back=[])


def _condense(document: Document, writer: Writer) -> tuple[Inputs | None, list[Span]]:
    """For the last pass: the text, or notes on its parts, or notes on those. And what gave none."""
    window, origins, passed_over = document.window, document.parts, []
    texts = [document.shown[part] for part in origins]
    while True:
        notes = _take_notes(texts, window, writer)
        passed_over += [origin for origin, note in zip(origins, notes, strict=True) if not note]
        origins = [origin for origin, note in zip(origins, notes, strict=True) if note]
        notes = list(filter(None, notes))
        text = "\n".join(notes)
        if window.fits(text):
            return window.inputs(text) if notes else None, passed_over
        parts = window.split(text)
        if len(parts) >= len(texts):
            raise ValueError("the model does not shorten this text: pass truncation=True")
        texts = [text[start:end] for start, end in parts]
        ends = list(accumulate(len(note) + 1 for note in notes))
        origins = [(origins[bisect(ends, a)][0], origins[bisect(ends, b - 1)][1]) for a, b in parts]


def _take_notes(parts: list[str], window: Window, writer: Writer) -> list[str]:
    asked = writer.setting("max_new_tokens", "max_length") or 0
    share = max(_NOTES_PER_SUMMARY * asked // len(parts), _SHORTEST_NOTE)
    changes = _FOR_NOTES | {"max_new_tokens": min(share, window.room() // 4)}
    rows = [(window.inputs(part), part) for part in parts]
    return [outputs[0].report.text.strip() for outputs in writer.write_parts(rows, **changes)]
