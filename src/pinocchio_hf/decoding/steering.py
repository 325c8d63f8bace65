"""Moving probability toward the source, as a pointer network does, with no training."""

from collections import defaultdict

import torch
from torch import Tensor

from ..aliases import Tokens
from ..support.vocabulary import Vocabulary

# Penalties in nats: for a content token that the source lacks, and for leaving a source phrase.
_FOREIGN, _NEW_PAIR, _NEW_TRIPLE = 3.0, 2.0, 1.0


class Steering:
    """Favours the source's words, and above all the token that goes on with a source phrase.

    Mixing in the cross-attention itself was tried, and ends in runs of commas and articles.
    Steering to the three best sentences alone gave less support for the same amount of wording.
    """

    def __init__(self, source: Tokens, vocabulary: Vocabulary, end: Tokens) -> None:
        self._stops = [*end, *vocabulary.full_stop]
        self._known = [*source, *vocabulary.function_tokens, *self._stops]
        self._following: dict[Tokens, list[int]] = defaultdict(list)
        for n in range(2, len(source)):
            self._following[source[n - 1 : n]].append(source[n])
            self._following[source[n - 2 : n]].append(source[n])
        self._base: Tensor | None = None

    def __call__(self, prefix: Tokens, scores: Tensor) -> Tensor:
        if self._base is None:
            self._base = torch.full_like(scores, -_FOREIGN)
            self._base[self._known] = 0.0
        steered = scores + self._base
        for size, gain in ((1, _NEW_PAIR), (2, _NEW_TRIPLE)):
            steered[[*self._following.get(prefix[-size:], ()), *self._stops]] += gain
        return steered.log_softmax(-1).nan_to_num(nan=-torch.inf, neginf=-torch.inf)
