"""Our checker's network: a DeBERTa entailment model that also marks the unsupported tokens.

The lower layers read a premise once for all its claims. There a claim sees the premise, but the
premise sees no claim. The upper layers then read each claim with its own copy of the premise, so
one claim never changes the verdict on another.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

_CLAIMS_AT_ONCE = 8


class Logits(NamedTuple):
    supported: Tensor
    claims_nothing: Tensor
    #: For each token of the claim, without the two special ones around it.
    unsupported_tokens: Tensor


class Network(nn.Module):
    def __init__(self, base: Any, shared_layers: int, window: int) -> None:
        """`window` is the most tokens of a premise and a claim together."""
        super().__init__()
        self.base, self.shared_layers = base, shared_layers
        self._entailment = base.config.label2id["entailment"]
        size = base.config.hidden_size
        self.heads = nn.ModuleDict({"nothing": nn.Linear(size, 1), "tokens": nn.Linear(size, 1)})
        for head, bias in zip(self.heads.values(), (-4.0, -2.5), strict=True):
            nn.init.zeros_(head.weight)  # type: ignore[arg-type]
            nn.init.constant_(head.bias, bias)  # type: ignore[arg-type]
        distances = base.deberta.encoder.get_rel_pos(torch.empty(1, window, 1))[0]
        self.distances = nn.Buffer(distances, persistent=False)

    @property
    def upper_layers(self) -> nn.ModuleList:
        return self.base.deberta.encoder.layer[self.shared_layers :]

    def forward(self, premise: list[int], claims: list[list[int]]) -> Iterator[Logits]:
        """Both come with the tokenizer's opening and closing token."""
        for first in range(0, len(claims), _CLAIMS_AT_ONCE):
            some = claims[first : first + _CLAIMS_AT_ONCE]
            for states in self._read_together(premise, some):
                yield self._judge(states, len(premise))

    @torch.no_grad()
    def _read_together(self, premise: list[int], claims: list[list[int]]) -> list[Tensor]:
        """For each claim, the states of its opening token, the premise and the rest of it."""
        ids, places, owners = list(premise), list(range(len(premise))), [0] * len(premise)
        rows = []
        for number, claim in enumerate(claims, 1):
            start = len(ids)
            rows.append([start, *range(1, len(premise)), *range(start + 1, start + len(claim))])
            ids += claim
            places += [0, *range(len(premise), len(premise) + len(claim) - 1)]
            owners += [number] * len(claim)
        tokens, place, owner = torch.tensor([ids, places, owners], device=self.distances.device)
        sees = (owner[:, None] == owner) | (owner == 0)
        sees[:, 0] = owner == 0  # Each claim has an opening token of its own.
        deberta = self.base.deberta
        layers = deberta.encoder.layer[: self.shared_layers]
        distances = self.distances[place][:, place]
        states = self._run(layers, deberta.embeddings(tokens[None]), sees, distances)
        return [states[:, row] for row in rows]

    def _judge(self, states: Tensor, premise_length: int) -> Logits:
        length = states.shape[1]
        sees = torch.ones(length, length, dtype=torch.bool, device=states.device)
        states = self._run(self.upper_layers, states, sees, self.distances[:length, :length])
        labels = self.base.classifier(self.base.pooler(states))[0].float()
        others = torch.cat([labels[: self._entailment], labels[self._entailment + 1 :]])
        own = states[0, premise_length:-1].float()
        return Logits(
            labels[self._entailment] - others.logsumexp(0),
            self.heads["nothing"](own.mean(0) + states[0, 0])[0],
            self.heads["tokens"](own)[:, 0],
        )

    def _run(self, layers: Any, states: Tensor, sees: Tensor, distances: Tensor) -> Tensor:
        table = self.base.deberta.encoder.get_rel_embedding()
        for layer in layers:
            states, _ = layer(
                states, sees[None, None], relative_pos=distances[None], rel_embeddings=table
            )
        return states
