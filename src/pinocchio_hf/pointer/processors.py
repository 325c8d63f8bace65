"""A pointer and coverage for any checkpoint, from its own cross-attention, with no training.

A transformer's attention is no pointer: it is diffuse, and rests on a few punctuation marks at
every step. What does single out the token being copied is attention that is new to its place.
"""

import math
from abc import abstractmethod
from typing import Any

import torch
from torch import Tensor

from ..runtime.attending import AttentionProcessor
from .mixture import IMPOSSIBLE, final_distribution

# How strongly the pointer prefers new attention: the coverage processor's `weight`, but milder.
_POINTER_WEIGHT = 3.0


class _Pointing(AttentionProcessor):
    """Moves probability among the words that are allowed.

    The end token keeps its own, so the model still decides when to stop, and the row keeps its
    total, by which beams are compared.
    """

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        ends = model.generation_config.eos_token_id
        self._ends = torch.tensor([] if ends is None else ends, dtype=torch.long).flatten()

    @abstractmethod
    def _mixture(
        self, vocabulary: Tensor, source_ids: Tensor, attention: Tensor, coverage: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The log-probabilities to generate from, the pointer's scores, and the logit of p_gen."""

    def rescore(
        self, scores: Tensor, source_ids: Tensor, attention: Tensor, coverage: Tensor
    ) -> Tensor:
        movable = scores.float().index_fill(-1, self._ends.to(scores.device), -math.inf)
        fixed, total = movable == -math.inf, movable.logsumexp(-1, keepdim=True)
        vocabulary = (movable - total).masked_fill(fixed, IMPOSSIBLE)
        attention = attention.float().masked_fill(fixed.gather(-1, source_ids), 0)
        generated, pointer, gate = self._mixture(vocabulary, source_ids, attention, coverage)
        pointing = pointer.masked_fill(attention == 0, -math.inf).softmax(-1)
        mixed = final_distribution(
            generated[:, None], pointing[:, None], gate[:, None], source_ids, scores.shape[-1]
        )
        fixed |= ~attention.any(-1, keepdim=True)  # Nothing is left to point at.
        return torch.where(fixed, scores, (mixed[:, 0] + total).to(scores.dtype))


class PointerLogitsProcessor(_Pointing):
    """The paper's mixture with a fixed `p_gen`, pointing at likely words that are newly attended.

    With `raw` it points where the attention is, as the paper does.
    """

    def __init__(self, model: Any, p_gen: float = 0.3, raw: bool = False) -> None:
        if not 0 < p_gen <= 1:
            raise ValueError(f"p_gen must be above 0 and at most 1, not {p_gen}")
        super().__init__(model)
        self.p_gen, self.raw = p_gen, raw

    def _mixture(
        self, vocabulary: Tensor, source_ids: Tensor, attention: Tensor, coverage: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        gate = torch.full_like(vocabulary[:, 0], self.p_gen).logit()
        if self.raw:
            return vocabulary, attention.log(), gate
        return (
            vocabulary,
            _fresh(vocabulary, source_ids, attention, coverage, _POINTER_WEIGHT),
            gate,
        )


class CoverageLogitsProcessor(_Pointing):
    """Takes up to `weight` nats from a source word for the attention that it has had before.

    What is taken goes to the source's other words. Given to all words, it would buy invention.
    """

    def __init__(self, model: Any, weight: float = 10.0) -> None:
        if not 0 <= weight < math.inf:
            raise ValueError(f"the weight must be finite and at least 0, not {weight}")
        super().__init__(model)
        self.weight = weight

    def _mixture(
        self, vocabulary: Tensor, source_ids: Tensor, attention: Tensor, coverage: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        sourced = _by_word(vocabulary, source_ids, attention) > 0
        inside, outside = (vocabulary.masked_fill(m, IMPOSSIBLE) for m in (~sourced, sourced))
        gate = outside.logsumexp(-1) - inside.logsumexp(-1)
        pointer = _fresh(vocabulary, source_ids, attention, coverage, self.weight)
        return outside.log_softmax(-1), pointer, gate


def _fresh(
    vocabulary: Tensor, source_ids: Tensor, attention: Tensor, coverage: Tensor, weight: float
) -> Tensor:
    """Each word's log-probability, shared among its places, less a penalty for old attention.

    The paper's min(attention, coverage) will not do: within a few steps it is all the attention.
    """
    share = attention / _by_word(vocabulary, source_ids, attention).gather(-1, source_ids)
    old = coverage / (coverage + attention)
    return vocabulary.gather(-1, source_ids) + share.log() - weight * old


def _by_word(vocabulary: Tensor, source_ids: Tensor, attention: Tensor) -> Tensor:
    return torch.zeros_like(vocabulary).scatter_add_(-1, source_ids, attention)
