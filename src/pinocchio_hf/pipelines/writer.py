"""Runs a constrained model over documents, condensing those that it cannot read at once."""

from dataclasses import dataclass
from typing import Any

import torch

from ..report import Report
from .document import Document
from .settings import Settings, first_set
from .window import Window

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


@dataclass
class Output:
    report: Report
    ids: torch.Tensor

    @classmethod
    def abstention(cls, source: str, policy: str, reason: str) -> "Output":
        report = Report("", source, policy, abstained=True, reason=reason)
        return cls(report, torch.empty(0, dtype=torch.long))


@dataclass(frozen=True)
class Writer:
    model: Any
    tokenizer: Any
    policy: str
    settings: Settings
    batch_size: int

    def write(self, documents: list[Document]) -> list[list[Output]]:
        """For each document, an output for each sequence asked for."""
        condensed = [self._condense(document) for document in documents]
        rows = [(ids, d.text) for d, ids in zip(documents, condensed, strict=True) if ids]
        written = iter(self._generate(rows, self.settings))
        results = []
        for document, ids in zip(documents, condensed, strict=True):
            reason = "unsupported" if document.parts else "empty_source"
            outputs = next(written) if ids else self._abstentions(document, reason)
            for output in outputs:
                output.report.read = document.read
            results.append(outputs)
        return results

    def _abstentions(self, document: Document, reason: str) -> list[Output]:
        count = first_set(self.model, self.settings, "num_return_sequences") or 1
        return [Output.abstention(document.text, self.policy, reason) for _ in range(count)]

    def _condense(self, document: Document) -> list[int]:
        """The ids for the last pass: the text, or notes on its parts, or notes on those."""
        parts, window = document.parts, document.window
        while parts:
            notes = self._take_notes(parts, window)
            if not notes:
                return []
            if window.fits(notes):
                return window.encode(notes)
            before, parts = len(parts), window.split(notes)
            if len(parts) >= before:
                raise ValueError("the model does not shorten this text: pass truncation=True")
        return document.ids

    def _take_notes(self, parts: list[str], window: Window) -> str:
        asked = first_set(self.model, self.settings, "max_new_tokens", "max_length") or 0
        share = max(_NOTES_PER_SUMMARY * asked // len(parts), _SHORTEST_NOTE)
        settings = self.settings | _FOR_NOTES | {"max_new_tokens": min(share, window.room() // 4)}
        notes = []
        for start in range(0, len(parts), self.batch_size):
            rows = [(window.encode(p), p) for p in parts[start : start + self.batch_size]]
            notes += [outputs[0].report.text.strip() for outputs in self._generate(rows, settings)]
        return "\n".join(filter(None, notes))

    def _generate(
        self, rows: list[tuple[list[int], str]], settings: Settings
    ) -> list[list[Output]]:
        """Each row holds the encoder's ids, and the text that must support what is written."""
        if not rows:
            return []
        inputs = self.tokenizer.pad(
            {"input_ids": [ids for ids, _ in rows]},
            padding=len(rows) > 1,
            padding_side="right",
            return_attention_mask=True,
            return_tensors="pt",
        )
        output = self.model.generate(
            **inputs.to(self.model.device),
            **{**settings, "return_dict_in_generate": True},
            source=[source for _, source in rows],
        )
        sequences = output.sequences.cpu().unflatten(0, (len(rows), -1))
        return [
            list(map(Output, [report, *report.others], ids))
            for report, ids in zip(output.reports, sequences, strict=True)
        ]
