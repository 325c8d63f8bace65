"""Runs a constrained model over rows of a pipeline, a batch at a time."""

from dataclasses import dataclass, replace
from typing import Any

import torch

from ..decoding.mixin import constrain
from ..policy import Policy
from ..report import Report
from ..settings import Settings, first_set
from .window import Inputs

#: What the model reads, and the text that must support what it writes.
Row = tuple[Inputs, str]


@dataclass
class Output:
    report: Report
    ids: torch.Tensor

    @classmethod
    def abstention(cls, source: str, policy: str, reason: str | None) -> "Output":
        report = Report("", source, policy, abstained=True, reason=reason)
        return cls(report, torch.empty(0, dtype=torch.long))


@dataclass(frozen=True)
class Writer:
    model: Any
    tokenizer: Any
    processor: Any
    settings: Settings
    batch_size: int

    @property
    def is_borrowed(self) -> bool:
        """Whether the processor is the caller's own, from `logits_processor`."""
        return self.processor is not self.model.processor

    def limited_to(self, sentences: int) -> "Writer":
        if self.is_borrowed:
            raise ValueError("with a processor of your own, set max_sentences in its policy")
        own = self.processor
        policy = Policy.named(own.policy, max_sentences=sentences)
        model = constrain(
            self.model, self.tokenizer, policy, prompt=own.prompt, precision=own.precision
        )
        model.processor.chooses_policy = own.chooses_policy
        return replace(self, model=model, processor=model.processor)

    def setting(self, *names: str) -> Any:
        return first_set(self.model, self.settings, *names)

    def abstentions(self, source: str, reason: str) -> list[Output]:
        count, policy = self.setting("num_return_sequences") or 1, self.processor.policy.name
        return [Output.abstention(source, policy, reason) for _ in range(count)]

    def write(self, rows: list[Row], **changes: Any) -> list[list[Output]]:
        """For each row, an output for each sequence asked for."""
        batches = [rows[n : n + self.batch_size] for n in range(0, len(rows), self.batch_size)]
        return [
            each for batch in batches for each in self._generate(batch, self.settings | changes)
        ]

    def _generate(self, rows: list[Row], settings: Settings) -> list[list[Output]]:
        has_encoder = self.model.config.is_encoder_decoder
        if self.tokenizer.pad_token_id is None and len(rows) > 1:
            return [self._generate([row], settings)[0] for row in rows]
        inputs = self.tokenizer.pad(
            [inputs for inputs, _ in rows],
            padding=len(rows) > 1,
            padding_side="right" if has_encoder else "left",
            return_attention_mask=True,
            return_tensors="pt",
        )
        output = self.model.generate(
            **inputs.to(self.model.device),
            **{**settings, "return_dict_in_generate": True},
            source=[source for _, source in rows],
        )
        written = output.sequences[:, 0 if has_encoder else inputs.input_ids.shape[1] :]
        sequences = written.cpu().unflatten(0, (len(rows), -1))
        return [
            list(map(Output, [report, *report.others], ids))
            for report, ids in zip(output.reports, sequences, strict=True)
        ]
