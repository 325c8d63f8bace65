"""How a decoder is given its input: the interface, and the way of a decoder-only model."""

import inspect
from abc import ABC, abstractmethod
from typing import Any

import torch
from torch import Tensor
from transformers.cache_utils import Cache


class Reading(ABC):
    #: Whether the model takes several new tokens per row once it has a cache.
    takes_spans = False
    #: How many self-attention columns of each input stand before those of the output.
    lead = 0
    #: The last layer's attention in the last pass: (row, new token, head, source position).
    weights: Tensor | None = None

    @abstractmethod
    def cache(self, pooled: Cache) -> Any:
        """The cache that the model takes, around the pool of self-attention columns."""

    @abstractmethod
    def arguments(self, inputs: list[int], ids: Tensor, past: int) -> dict[str, Any]:
        """Model arguments for rows that belong to `inputs`, with `ids` after `past` tokens.

        The first pass must have one row per input, since it fills the cache.
        """

    def columns_past(self, past: int) -> int:
        """How many columns the coming pass finds already written."""
        return past

    def close(self) -> None:  # noqa: B027
        """Let go of what is large."""


class Prompts(Reading):
    """A decoder-only model's prompts. An output's first token stands for its prompt's last."""

    takes_spans = True

    def __init__(self, model: Any, ids: Tensor, mask: Tensor | None) -> None:
        self._ids = ids.to(model.device)
        self._mask = (torch.ones_like(ids) if mask is None else mask).to(model.device)
        self._accepted = inspect.signature(model.forward).parameters
        self.lead = ids.shape[1] - 1
        self._is_read = False

    def cache(self, pooled: Cache) -> Cache:
        return pooled

    def columns_past(self, past: int) -> int:
        return self.lead + past if self._is_read else 0

    def arguments(self, inputs: list[int], ids: Tensor, past: int) -> dict[str, Any]:
        width = ids.shape[1]
        if not past:
            ids = torch.cat([self._ids[inputs, self.columns_past(0) :], ids[:, 1:]], 1)
        self._is_read = True
        mask = torch.nn.functional.pad(self._mask[inputs], (0, past + width - 1), value=1)
        positions = (mask.cumsum(1) - 1).clamp_(min=0)[:, -ids.shape[1] :]
        optional = {"position_ids": positions, "logits_to_keep": width}
        wanted = {name: value for name, value in optional.items() if name in self._accepted}
        return {"input_ids": ids, "attention_mask": mask, **wanted}
