"""DeBERTa projects its table of relative positions anew in every pass, which doubles a check."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn


def remember_position_projections(model: nn.Module) -> None:
    """For a private model whose weights never change."""
    for module in model.modules():
        attention: Any = module
        if getattr(attention, "share_att_key", False) and attention.relative_attention:
            for layer in (attention.query_proj, attention.key_proj):
                layer.forward = _remembering(layer.forward, 2 * attention.pos_ebd_size)


def _remembering(forward: Callable[[Tensor], Tensor], rows: int) -> Callable[[Tensor], Tensor]:
    last: list[Tensor] = []

    def remembering(x: Tensor) -> Tensor:
        if x.shape[:2] != (1, rows) or not x.is_cpu:
            return forward(x)
        if not (last and torch.equal(last[0], x)):
            last[:] = x, forward(x)
        return last[1]

    return remembering
