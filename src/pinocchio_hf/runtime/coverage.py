"""How much of a step's attention goes where attention has already been."""

import torch
from torch import Tensor


def overlap(attention: Tensor, coverage: Tensor) -> Tensor:
    """The coverage loss of See et al. 2017, summed over the source, which is the last axis."""
    return torch.minimum(attention, coverage).sum(-1)
