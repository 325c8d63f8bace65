"""Runs a constrained model over rows of a pipeline, a batch at a time."""

from collections.abc import Iterator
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
# Settings of the caller's that hold for one whole output, and those that may go by a row's number.
_FOR_ONE_ROW = {"streamer", "stop_strings", "stopping_criteria", "decoder_input_ids"}
_BY_ROW_NUMBER = {"prefix_allowed_tokens_fn", "logits_processor"}
_TOKENS_AT_ONCE, _MOST_PARTS = 8192, 16


@dataclass
class Output:
    report: Report
    ids: torch.Tensor

    @classmethod
    def abstention(cls, source: str, policy: str, reason: str | None) -> "Output":
        report = Report("", str(source), policy, abstained=True, reason=reason)
        return cls(report, torch.empty(0, dtype=torch.long))


@dataclass(frozen=True)
class Writer:
    model: Any
    tokenizer: Any
    processor: Any
    settings: Settings
    #: None if the caller gave none.
    batch_size: int | None

    @property
    def follows_one_row(self) -> bool:
        return any(self.settings.get(name) is not None for name in _FOR_ONE_ROW)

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

    def write(self, rows: list[Row], **changes: Any) -> Iterator[list[Output]]:
        """For each row, an output for each sequence asked for. Only a batch is held at a time."""
        size = self.batch_size or 1
        for first in range(0, len(rows), size):
            yield from self._generate(rows[first : first + size], self.settings | changes)

    def write_parts(self, rows: list[Row], **changes: Any) -> Iterator[list[Output]]:
        """The parts of an input share batches unasked: a step costs little more for several."""
        if self.batch_size or self.follows_one_row or self.settings.keys() & _BY_ROW_NUMBER:
            return self.write(rows, **changes)
        longest = max((len(inputs["input_ids"]) for inputs, _ in rows), default=1)
        size = min(_MOST_PARTS, _TOKENS_AT_ONCE // longest)
        return replace(self, batch_size=size).write(rows, **changes)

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
