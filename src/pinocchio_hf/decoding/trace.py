"""What a report says of each token, and of each step back."""

from functools import cache

import torch
from torch import Tensor

from ..aliases import Tokens
from ..report import Backtrack, Refusal, Token
from ..runtime.coverage import overlap
from ..runtime.decoder import Prediction
from ..support.gate import Verdict
from .search import Search
from .sources import Input

_ATTENDED, _FEWEST_STEPS = 6, 5
_LEAST_WEIGHT = 0.02


class Trace:
    def __init__(self, input: Input, predictions: dict[Tokens, Prediction], words: Tensor) -> None:
        self._vocabulary, self._predictions, self._words = input.vocabulary, predictions, words
        self._span = cache(input.source.encoded.span)
        self.verdicts: dict[Tokens, Verdict] = {}
        self._dead_ends: list[Tokens] = []

    def note(self, search: Search) -> None:
        self.verdicts |= search.verdicts
        self._dead_ends += search.dead_ends

    def tokens(self, path: Tokens, positions: list[int]) -> list[Token]:
        """The tokens at these positions of a searched path."""
        refused: dict[Tokens, list[Refusal]] = {}
        for tried, verdict in self.verdicts.items():
            if not verdict.passed and tried[:-1] == path[: len(tried) - 1]:
                refusal = Refusal(self._vocabulary.text(tried[-1]), verdict.check)
                refused.setdefault(tried[:-1], []).append(refusal)
        predictions = [self._predictions[path[:position]] for position in positions]
        tokens = [
            Token(
                path[position],
                self._vocabulary.text(path[position]),
                self.verdicts.get(path[: position + 1], Verdict(True, "unchecked")).check,
                prediction.entropy or 0.0,
                None if prediction.attended is None else self._span(prediction.attended),
                refused.get(path[:position], []),
                p_gen=prediction.p_gen,
            )
            for position, prediction in zip(positions, predictions, strict=True)
        ]
        spreads = [p.spread for p in predictions if p.spread is not None]
        if tokens and len(spreads) == len(tokens):
            self._add_attention(tokens, torch.stack(spreads))
        return tokens

    def backtracks(self, path: Tokens) -> list[Backtrack]:
        """Each dead end, from the last word that it shares with the path."""
        text, steps = self._vocabulary.decode(path).strip(), []
        for dead_end in self._dead_ends:
            tried = self._vocabulary.decode(dead_end).strip()
            parting = next((n for n, char in enumerate(tried) if text[n : n + 1] != char), None)
            at = tried.rfind(" ", 0, parting) + 1
            steps.append(Backtrack(at, tried[at:], "dead end"))
        return steps

    def _add_attention(self, tokens: list[Token], spreads: Tensor) -> None:
        attention = spreads.clone()
        if tokens[0].p_gen is None:
            # Most of a transformer's attention idles on the same few places at every step.
            idle = spreads.median(0).values if len(tokens) >= _FEWEST_STEPS else 0
            attention = (spreads - idle).clamp_(min=0) * self._words.to(spreads.device)
        attention /= attention.sum(-1, keepdim=True).clamp_(min=1e-12)
        spent = overlap(attention, attention.cumsum(0) - attention).tolist()
        top = attention.topk(min(_ATTENDED, attention.shape[1]))
        rows = zip(tokens, spent, top.values.tolist(), top.indices.tolist(), strict=True)
        for token, coverage, weights, positions in rows:
            token.coverage = round(coverage, 4)
            token.attention = [
                (*span, round(weight, 4))
                for weight, position in zip(weights, positions, strict=True)
                if weight >= _LEAST_WEIGHT and (span := self._span(position))
            ]
