"""A model with no weights, whose logits come from a function."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from transformers import GenerationMixin, PreTrainedConfig, PreTrainedModel
from transformers.modeling_outputs import BaseModelOutput, Seq2SeqLMOutput


class StandIn(PreTrainedModel, GenerationMixin):
    """Gives stock `generate()` the same face, whatever the architecture behind it."""

    def __init__(self, width: int, device: torch.device) -> None:
        super().__init__(PreTrainedConfig(is_encoder_decoder=True, vocab_size=width))
        self.anchor = torch.nn.Parameter(torch.zeros(1, device=device), requires_grad=False)

    def run(self, logits_after: Callable[[Tensor], Tensor], starts: Tensor, **parts: Any) -> None:
        """Decode from `starts`, by `generation_config` and these processors and criteria."""
        self._logits_after = logits_after
        # Otherwise the start token would be put before a prompt that opens with another.
        self.generation_config.decoder_start_token_id = int(starts[0, 0])
        nothing = BaseModelOutput(last_hidden_state=self.anchor.new_zeros(len(starts), 1, 1))
        try:
            self.generate(encoder_outputs=nothing, decoder_input_ids=starts, **parts)
        finally:
            del self._logits_after

    def forward(self, decoder_input_ids: Tensor, encoder_outputs: Any, **_: Any) -> Seq2SeqLMOutput:
        return Seq2SeqLMOutput(logits=self._logits_after(decoder_input_ids)[:, None])
