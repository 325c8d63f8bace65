"""MiniCheck's Flan-T5, RoBERTa and DeBERTa models (github.com/Liyan06/MiniCheck)."""

from typing import Any

import torch

from ..interface import Verdict
from .base import OutsideChecker, window_of

_WINDOW = 2048
# Its own scorer shows a model at most 400 tokens of a document, and Flan-T5 500 words.
_CHUNK, _T5_CHUNK = 400, 650
# The first tokens of Flan-T5's answers "0" and "1".
_ANSWERS = [3, 209]


class MiniCheck(OutsideChecker):
    def __init__(self, model: Any, tokenizer: Any) -> None:
        self._writes = model.config.model_type == "t5"
        self._prefix = "predict: " if self._writes else ""
        if not tokenizer.eos_token:
            raise ValueError("the checker is not MiniCheck: its tokenizer has no end token")
        window = window_of(model, _WINDOW)
        super().__init__(model, tokenizer, window, self._prefix + tokenizer.eos_token)
        self.premise_tokens = min(self.premise_tokens, _T5_CHUNK if self._writes else _CHUNK)

    def _read_batch(self, pairs: list[tuple[str, str]]) -> list[Verdict]:
        # It was trained on one text, not on the tokenizer's form of a pair.
        encoded = self._encode([self._prefix + self.tokenizer.eos_token.join(p) for p in pairs])
        if self._writes:
            start = torch.zeros(len(pairs), 1, dtype=torch.long)
            logits = self._logits(encoded, decoder_input_ids=start)[:, 0, _ANSWERS]
        else:
            logits = self._logits(encoded)
        return [Verdict(score) for score in logits.softmax(-1)[:, 1].tolist()]
