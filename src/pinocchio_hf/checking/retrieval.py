"""Finding sentences by their meaning."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import torch
from torch import Tensor

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_BATCH, _LONGEST = 16, 256


class Retriever:
    """A sentence encoder with mean pooling. It is loaded when words alone first fall short."""

    def __init__(self, name: str, device: str) -> None:
        self.name, self._device = name, device

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        from transformers import AutoModel, AutoTokenizer

        model = AutoModel.from_pretrained(self.name, dtype=torch.float32)
        return model.to(self._device), AutoTokenizer.from_pretrained(self.name)

    @torch.no_grad()
    def embed(self, texts: Sequence[str]) -> dict[str, Tensor]:
        """Vectors of length 1."""
        vectors, in_order = (
            dict[str, Tensor](),
            sorted(set(texts), key=lambda text: (len(text), text)),
        )
        for first in range(0, len(in_order), _BATCH):
            (model, tokenizer), some = self._loaded, in_order[first : first + _BATCH]
            inputs = tokenizer(
                some, padding=True, truncation=True, max_length=_LONGEST, return_tensors="pt"
            ).to(self._device)
            states = model(**inputs).last_hidden_state * inputs.attention_mask[..., None]
            pooled = torch.nn.functional.normalize(states.sum(1).float(), dim=-1).cpu()
            vectors.update(zip(some, pooled, strict=True))
        return vectors
