"""Leads a stock `generate()` along outputs that have already been found and checked."""

import math

import torch
from torch import Tensor
from transformers import LogitsProcessor

from .call import Call, without_prompt
from .output import Output

# Beam search starts all beams but the first this far down, so that they do not repeat it.
_HANDICAP = 1e9
# Low enough to end beam search, yet finite, because sampling fails on a row with nothing in it.
_NOTHING_LEFT = -1e30


class Follower(LogitsProcessor):
    """Admits one token per row, at the model's own score, so that `scores` keep their meaning."""

    def __init__(self, outputs: list[list[Output]], call: Call) -> None:
        self.outputs, self._limits = outputs, call.limits()
        if self._limits.beams > 1:
            for group in outputs:  # One that ends at once has no second step to be scored at.
                group.sort(key=lambda output: len(output.tokens))
        self._rows_per_input, self._hidden_prompt = call.rows_per_input, call.hidden_prompt
        self._filler = call.end_tokens[0] if call.end_tokens else 0
        self._totals = [[0.0] * len(group) for group in outputs]
        self._owed = [[0.0] * len(group) for group in outputs]
        self._last = max(len(output.tokens) for group in outputs for output in group) - 1

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        paths = without_prompt(input_ids, self._hidden_prompt)
        length, places = paths.shape[1], self._places(paths.tolist())
        admitted = torch.full_like(scores, -math.inf)
        admitted[:, self._filler] = _NOTHING_LEFT
        rows = list(places)
        tokens = [self.outputs[index][rank].tokens[length] for index, rank in places.values()]
        # A minimum length may have masked the end token.
        values = scores[rows, tokens].nan_to_num(neginf=0.0).tolist()
        if self._limits.beams > 1:
            values = [
                self._beam_score(*place, value, length)
                for place, value in zip(places.values(), values, strict=True)
            ]
        admitted[rows, self._filler] = -math.inf
        admitted[rows, tokens] = admitted.new_tensor(values)
        if length == self._last and self._limits.beams > 1:
            self._sort()
        return admitted

    def _places(self, prefixes: list[list[int]]) -> dict[int, tuple[int, int]]:
        """For each row that is on its way to an output: that output's input and rank."""
        places: dict[int, tuple[int, int]] = {}
        for index, group in enumerate(self.outputs):
            first = index * self._rows_per_input
            for rank, (tokens, _) in enumerate(group):
                rows = range(first, first + self._rows_per_input)
                if self._limits.beams == 1:
                    rows = rows[rank : rank + 1]
                begun = list(tokens[: len(prefixes[0])])
                free = [row for row in rows if row not in places and prefixes[row] == begun]
                if free and len(begun) < len(tokens):
                    places[free[0]] = index, rank
        return places

    def _beam_score(self, index: int, rank: int, value: float, length: int) -> float:
        self._totals[index][rank] += value
        group = self.outputs[index]
        ends_at_once = rank == 0 and len(group[0].tokens) == length + 1
        if length == self._limits.prompt_length and len(group) > 1 and not ends_at_once:
            # Each output needs a beam of its own. Float32 would lose a score added to the
            # handicap, so it is paid at the next step.
            self._owed[index][rank] = value
            return _HANDICAP if rank else 0.0
        owed, self._owed[index][rank] = self._owed[index][rank], 0.0
        return value + owed

    def _sort(self) -> None:
        """Into the order in which beam search returns them."""
        for group, totals, owed in zip(self.outputs, self._totals, self._owed, strict=True):
            scores = [
                self._limits.normalised(total - unpaid, len(output.tokens))
                for output, total, unpaid in zip(group, totals, owed, strict=True)
            ]
            group[:] = [group[n] for n in sorted(range(len(group)), key=lambda n: -scores[n])]
