"""What the outside checkers share: a tokenizer, a window, and a model that may be the user's."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import torch

from ..interface import Verdict
from ..windowed import Pair, WindowedChecker
from .languages import reads_only_english

# Texts can make a few more tokens together than apart.
_SLACK = 8
_LONGEST_CLAIM = 256
_BATCH_SIZE = {"cpu": 4}


class OutsideChecker(WindowedChecker):
    def __init__(self, model: Any, tokenizer: Any, window: int, prompt: str = "") -> None:
        """`prompt` is all that the model reads besides the premise and the claim."""
        super().__init__()
        self.model, self.tokenizer = model, tokenizer
        room = window - tokenizer.num_special_tokens_to_add(pair=True) - self.count(prompt) - _SLACK
        self.claim_tokens = min(_LONGEST_CLAIM, window // 4)
        self.premise_tokens = room - self.claim_tokens
        if self.premise_tokens < self.claim_tokens:
            raise ValueError(f"the checker reads {window} tokens: too few for a text and a claim")
        self.reads_only_english = reads_only_english(tokenizer)

    def count(self, text: str) -> int:
        return len(self.tokenizer.encode(text, add_special_tokens=False, verbose=False))

    def read(self, pairs: Sequence[Pair]) -> list[Verdict]:
        # None of these models was trained on a claim's context.
        texts = [(pair.premise, pair.claim.text) for pair in pairs]
        # Pairs of like length need the least padding.
        distinct = sorted(dict.fromkeys(texts), key=lambda pair: len(pair[0]) + len(pair[1]))
        size = _BATCH_SIZE.get(self.model.device.type, 16)
        modes = [(module, module.training) for module in self.model.modules()]
        found: dict[tuple[str, str], Verdict] = {}
        try:
            self.model.eval()
            with torch.no_grad():
                for start in range(0, len(distinct), size):
                    batch = distinct[start : start + size]
                    found.update(zip(batch, self._read_batch(batch), strict=True))
        finally:
            for module, training in modes:
                module.training = training
        return [found[pair] for pair in texts]

    @abstractmethod
    def _read_batch(self, pairs: list[tuple[str, str]]) -> list[Verdict]:
        """A verdict on each premise and claim."""

    def _encode(self, *texts: list[str], **options: Any) -> Any:
        return self.tokenizer(*texts, padding=True, return_tensors="pt", verbose=False, **options)

    def _logits(self, encoded: Any, **inputs: torch.Tensor) -> torch.Tensor:
        inputs |= {key: encoded[key] for key in ("input_ids", "attention_mask")}
        return self.model(**{k: v.to(self.model.device) for k, v in inputs.items()}).logits.float()


def window_of(model: Any, longest: int) -> int:
    """`longest`, unless the model has fewer positions."""
    positions = getattr(model.config, "max_position_embeddings", None)
    # DeBERTa-v3 names a number, but its positions are relative.
    if not positions or positions < 0 or not getattr(model.config, "position_biased_input", True):
        return longest
    # RoBERTa's positions start after the padding token's.
    embeddings = getattr(getattr(model, "base_model", None), "embeddings", None)
    padding = getattr(getattr(embeddings, "position_embeddings", None), "padding_idx", None)
    return min(longest, positions - (0 if padding is None else padding + 1))
