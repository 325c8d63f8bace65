"""Summaries of documents, by way of notes for those that the model cannot read at once."""

from bisect import bisect
from itertools import accumulate

from ..support.sentences import Span
from .document import Document
from .window import Inputs, Window
from .writer import Output, Writer

# Notes that come to little more than the summary leave a model that favours the start of its
# input no way to ignore the later parts.
_NOTES_PER_SUMMARY = 2
_SHORTEST_NOTE = 64
# What the caller asked of the summary does not hold for the notes.
_FOR_NOTES = {
    "max_length": None,
    "min_length": 0,
    "min_new_tokens": None,
    "num_return_sequences": 1,
    "streamer": None,
}


def summarise(documents: list[Document], writer: Writer) -> list[list[Output]]:
    condensed = [_condense(document, writer) for document in documents]
    pairs = list(zip(documents, condensed, strict=True))
    written = iter(writer.write([(inputs, d.text) for d, (inputs, _) in pairs if inputs]))
    results = []
    for document, (inputs, passed_over) in pairs:
        reason = "unsupported" if document.parts else "empty_source"
        outputs = next(written) if inputs else writer.abstentions(document.text, reason)
        for output in outputs:
            output.report.read, output.report.passed_over = document.read, sorted(passed_over)
        results.append(outputs)
    return results


def _condense(document: Document, writer: Writer) -> tuple[Inputs | None, list[Span]]:
    """For the last pass: the text, or notes on its parts, or notes on those. And what gave none."""
    window, text, parts = document.window, document.shown, document.parts
    origins, passed_over = parts, []
    while parts:
        notes = _take_notes([text[start:end] for start, end in parts], window, writer)
        passed_over += [origin for origin, note in zip(origins, notes, strict=True) if not note]
        origins = [origin for origin, note in zip(origins, notes, strict=True) if note]
        notes = list(filter(None, notes))
        text = "\n".join(notes)
        if window.fits(text):
            return window.inputs(text) if notes else None, passed_over
        before, parts = len(parts), window.split(text)
        if len(parts) >= before:
            raise ValueError("the model does not shorten this text: pass truncation=True")
        ends = list(accumulate(len(note) + 1 for note in notes))
        origins = [(origins[bisect(ends, a)][0], origins[bisect(ends, b - 1)][1]) for a, b in parts]
    return document.inputs, []


def _take_notes(parts: list[str], window: Window, writer: Writer) -> list[str]:
    asked = writer.setting("max_new_tokens", "max_length") or 0
    share = max(_NOTES_PER_SUMMARY * asked // len(parts), _SHORTEST_NOTE)
    changes = _FOR_NOTES | {"max_new_tokens": min(share, window.room() // 4)}
    notes = []
    # A batch at a time, so that only the notes' text is kept.
    for first in range(0, len(parts), writer.batch_size):
        rows = [(window.inputs(part), part) for part in parts[first : first + writer.batch_size]]
        notes += [outputs[0].report.text.strip() for outputs in writer.write(rows, **changes)]
    return notes
