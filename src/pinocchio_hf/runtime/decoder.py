"""The decoder as a memo from a token prefix to the model's prediction after it."""

import math
from collections import deque
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import torch
from torch import Tensor

from ..aliases import Tokens
from .architectures import cache_argument, output_limit
from .cache import Columns, pooled_cache
from .reading import Reading

# Logits are large, so only the latest are kept. A step back to an older one runs that step again.
_KEPT_LOGITS = 16 * 1024 * 1024
_SCRATCH_SLOT = 0
# A pass is bound by reading the weights, so this many guessed tokens add little to its time.
_SPARE_ROWS = 8


class Request(NamedTuple):
    """`guess` is a likely continuation, computed in the same pass in case it is asked for next."""

    input: int
    prefix: Tokens
    guess: Tokens = ()
    #: The guess is a path that is being forced.
    certain: bool = False


@dataclass(eq=False)
class Prediction:
    """The model's state after one prefix."""

    slots: list[int]
    logits: Tensor | None = None
    #: The last layer's cross-attention, (head, source position).
    attention: Tensor | None = None
    #: Its mean over the heads, which outlives it, and the sum of that over the steps before.
    spread: Tensor | None = None
    covered: Tensor | None = None
    #: A pointer's weight on generating.
    p_gen: float | None = None
    entropy: float | None = None
    #: The log-probability of a full stop.
    stop: float = -math.inf
    #: The source position that draws most attention, of those that are words.
    attended: int | None = None
    #: With `detailed`: the ten likeliest tokens, and each head's (weight, position) of its peak.
    likeliest: list[int] = field(default_factory=list)
    peaks: list[tuple[float, int]] = field(default_factory=list)


class Decoder:
    def __init__(
        self, twin: Any, reading: Reading, words: Tensor, stop: Tokens, detailed: bool
    ) -> None:
        """`words` marks the source positions that `attended` may name; `stop` is a full stop."""
        self._twin, self._reading, self.words = twin, reading, words
        self._stop, self._detailed = stop, detailed
        first, count = _SCRATCH_SLOT + 1, len(words) * reading.lead
        self._lead_slots = torch.arange(first, first + count).view(len(words), reading.lead)
        self._columns = Columns(count=first + count)
        self._cache = {cache_argument(twin): reading.cache(pooled_cache(self._columns))}
        limit = output_limit(twin)
        self._limit = limit and limit - reading.lead
        self._with_logits: deque[Prediction] = deque()
        self.known: list[dict[Tokens, Prediction]] = [{} for _ in words]

    def begin(self, starts: list[Tokens]) -> int:
        """Run each input's decoder prompt. Returns the width of the logits."""
        self._run([Request(index, start) for index, start in enumerate(starts)])
        logits = self.known[0][starts[0]].logits
        assert logits is not None
        self._capacity = _KEPT_LOGITS // len(logits)
        return len(logits)

    def _has(self, input: int, prefix: Tokens) -> bool:
        prediction = self.known[input].get(prefix)
        return prediction is not None and prediction.logits is not None

    def predict(self, requests: list[Request]) -> Tensor:
        """Float32 logits for prefixes of one length. Only those not known are computed."""
        missing = {request[:2]: request for request in requests if not self._has(*request[:2])}
        spans = [request for request in missing.values() if request.certain]
        others = [request for request in missing.values() if not request.certain]
        # A pass is saved only if every beam's guess is right, so one without any spoils it.
        ahead = _SPARE_ROWS // len(others) if others and all(r.guess for r in others) else 0
        for group in (spans, [r._replace(guess=r.guess[: min(ahead, 4)]) for r in others]):
            if group:
                self._run(group)
        predictions: list[Any] = [self.known[index][prefix] for index, prefix, *_ in requests]
        logits = torch.stack([prediction.logits for prediction in predictions]).float()
        if any(prediction.entropy is None for prediction in predictions):
            self._describe(predictions, logits, [request.input for request in requests])
        return logits

    def attention(self, input: int, prefix: Tokens) -> tuple[Tensor, Tensor]:
        """A predicted prefix's attention over the source, and its coverage."""
        known = self.known[input]
        prediction, before = known[prefix], known.get(prefix[:-1])
        assert prediction.spread is not None
        if prediction.covered is None:
            if before is None or before.spread is None:
                prediction.covered = torch.zeros_like(prediction.spread)
            else:
                prediction.covered = torch.add(*self.attention(input, prefix[:-1]))
        return prediction.spread, prediction.covered

    def release(self) -> None:
        while len(self._with_logits) > self._capacity:
            oldest = self._with_logits.popleft()
            oldest.logits = oldest.attention = None

    def close(self) -> None:
        """Free the caches now. The twin's wrappers form cycles, which are collected much later."""
        self._reading.close()
        self._with_logits.clear()
        self._cache.clear()
        for known in self.known:
            known.clear()

    def _run(self, requests: list[Request]) -> None:
        length = len(requests[0].prefix)
        past = min(self._known_length(request) for request in requests)
        if self._reading.takes_spans:
            room = max(length, self._limit) if self._limit else None
            self._forward([(r.input, (r.prefix + r.guess)[:room]) for r in requests], past)
            return
        for end in range(past + 1 if past else length, length + 1):
            self._forward([(r.input, r.prefix[:end]) for r in requests], past and end - 1)

    def _known_length(self, request: Request) -> int:
        known, length = self.known[request.input], len(request.prefix) - 1
        while length and request.prefix[:length] not in known:
            length -= 1
        return length

    def _forward(self, rows: list[tuple[int, Tokens]], past: int) -> None:
        length, count = max(len(tokens) for _, tokens in rows), self._columns.count
        slots, written = [], []
        for row, (index, tokens) in enumerate(rows):
            known = self.known[index]
            path = known[tokens[:past]].slots if past else []
            for end in range(past + 1, len(tokens) + 1):
                prediction = known.get(tokens[:end])
                if prediction is None:
                    prediction = known[tokens[:end]] = Prediction([*path, count])
                    count += 1
                path = prediction.slots
                written.append((prediction, row, end - past - 1))
            slots.append(path + [_SCRATCH_SLOT] * (length - len(tokens)))
        inputs, width = [index for index, _ in rows], length - past
        columns = torch.cat([self._lead_slots[inputs], torch.tensor(slots)], 1)
        self._columns.select(columns, self._reading.columns_past(past), count)
        ids = [tokens[past:] + tokens[-1:] * (length - len(tokens)) for _, tokens in rows]
        arguments = self._reading.arguments(inputs, torch.tensor(ids).to(self.words.device), past)
        output = self._twin(use_cache=True, return_dict=True, **self._cache, **arguments)
        logits, weights = output.logits[:, -width:], self._reading.weights
        if weights is None and output.get("cross_attentions"):
            weights = output.cross_attentions[-1].transpose(1, 2)
        p_gen = output["p_gen"].tolist() if "p_gen" in output else None
        for prediction, row, position in written:
            if prediction.logits is None:
                prediction.logits = logits[row, position]
                prediction.attention = None if weights is None else weights[row, position]
                prediction.p_gen = p_gen and p_gen[row][position]
                self._with_logits.append(prediction)

    def _describe(self, predictions: list[Any], logits: Tensor, inputs: list[int]) -> None:
        """Statistics for all rows at once, so that a GPU is waited for per step, not per token."""
        log_probs = logits.log_softmax(-1).clamp_(min=-1e4)
        facts = {"entropy": (-(log_probs.exp() * log_probs).sum(-1)).tolist()}
        if self._stop:
            facts["stop"] = log_probs[:, self._stop[0]].tolist()
        if self._detailed:
            facts["likeliest"] = logits.topk(min(10, logits.shape[-1])).indices.tolist()
        if predictions[0].attention is not None:
            attention = torch.stack([prediction.attention for prediction in predictions]).float()
            spread, words = attention.mean(1), self.words[inputs].to(attention.device)
            facts["spread"] = list(spread)
            facts["attended"] = (spread * words).argmax(-1).tolist()
            if self._detailed:
                weights, positions = (part.tolist() for part in attention.max(-1))
                facts["peaks"] = [
                    list(zip(*row, strict=True)) for row in zip(weights, positions, strict=True)
                ]
        for name, values in facts.items():
            for prediction, value in zip(predictions, values, strict=True):
                setattr(prediction, name, value)
