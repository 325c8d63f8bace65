"""The stopping criteria."""

from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor
from transformers import StoppingCriteria

if TYPE_CHECKING:
    from .processor import SupportedLogitsProcessor


class DeadEndCriteria(StoppingCriteria):
    """Halts `generate()` once each input is finished or at a dead end, so that it can step back."""

    def __init__(self, processor: "SupportedLogitsProcessor") -> None:
        self.processor = processor

    def __call__(self, input_ids: Tensor, scores: Any, **kwargs: Any) -> Tensor:
        round_ = self.processor.current_round
        if round_ is None:
            return torch.zeros(len(input_ids), dtype=torch.bool, device=input_ids.device)
        return round_.observe(input_ids, scores)
