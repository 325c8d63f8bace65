"""The paper's arithmetic, which the network, the head and the processors share."""

import torch
from torch import Tensor
from torch.nn import functional

#: The log of probability 0. Unlike -inf it keeps sums and gradients finite, in float16 too.
IMPOSSIBLE = -1e4
_TINY = 1e-30


def final_distribution(
    vocabulary: Tensor, attention: Tensor, gate: Tensor, source_ids: Tensor, width: int
) -> Tensor:
    """log(p_gen P_vocab(w) + (1 - p_gen) sum of the attention on w), for `width` words.

    `vocabulary` is log P_vocab, (batch, step, word); `attention` is (batch, step, source); `gate`
    is the logit of p_gen, (batch, step). It works in logs, so no probability is too small.
    """
    gate = gate.float()[..., None]
    # One column more takes the later places of a repeated word, whose first place has the sum.
    generated = widened(vocabulary + functional.logsigmoid(gate), width + 1)
    mass, words = _at_first_places(attention.float(), source_ids, width)
    copied = mass.clamp(min=_TINY).log().masked_fill(mass < _TINY, IMPOSSIBLE)
    mixed = torch.logaddexp(generated.gather(-1, words), copied + functional.logsigmoid(-gate))
    return generated.scatter(-1, words, mixed)[..., :width]


def _at_first_places(weights: Tensor, source_ids: Tensor, width: int) -> tuple[Tensor, Tensor]:
    """Each word's total weight at its first place, and the ids, with `width` at later places."""
    places = torch.arange(source_ids.shape[1], device=source_ids.device).expand_as(source_ids)
    firsts = places.new_zeros(len(places), width)
    first = firsts.scatter_reduce_(1, source_ids, places, "amin", include_self=False).gather(
        1, source_ids
    )
    totals = torch.zeros_like(weights).scatter_add(-1, first[:, None].expand_as(weights), weights)
    return totals, source_ids.masked_fill(first != places, width)[:, None].expand_as(weights)


def widened(log_probs: Tensor, width: int) -> Tensor:
    return functional.pad(log_probs, (0, width - log_probs.shape[-1]), value=IMPOSSIBLE)


def attend(scores: Tensor, mask: Tensor) -> Tensor:
    """A float32 distribution over the source, with nothing on padding."""
    return scores.float().masked_fill(~mask, torch.finfo(torch.float32).min).softmax(-1)
