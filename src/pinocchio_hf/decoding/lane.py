"""One input's share of a call: its attempts, and the trace that they leave."""

from collections.abc import Generator
from dataclasses import replace
from typing import Any

from torch import Tensor

from ..policy import Policy
from ..report import Refusal, Token
from ..runtime.decoder import Prediction
from ..support.gate import Gate, Verdict
from ..support.sentences import split_sentences
from ..support.source import Source
from ..support.vocabulary import Vocabulary
from .call import Call
from .round import only
from .search import Attempt, Search, Tokens

# Copied tokens to compute ahead of each beam. Four rows cost a CPU as little as one; more do not.
_GUESSED = 3
_SAMPLED_CANDIDATES = 50


class Lane:
    def __init__(
        self,
        policy: Policy,
        source: Source,
        vocabulary: Vocabulary,
        embeddings: Any,
        start: Tokens,
        predictions: dict[Tokens, Prediction],
        call: Call,
    ) -> None:
        self.policy, self.source, self.vocabulary, self.start = policy, source, vocabulary, start
        self.limits = call.limits()
        self.end: Tokens = tuple(call.end_tokens[:1])
        self.backtracks = 0
        self._gate = Gate(policy, source, vocabulary, embeddings)
        self._predictions = predictions
        self._verdicts: dict[Tokens, Verdict] = {}
        candidates = self.limits.ranked
        if policy.checks_tokens:
            sampled = (call.config.top_k or _SAMPLED_CANDIDATES) if call.config.do_sample else 0
            candidates = max(candidates, policy.candidates or 0, sampled * self.limits.beams)
        self._attempt = Attempt(
            start, self._judge, policy.max_backtracks, candidates, guess=self._guess
        )

    def search(self, **changes: Any) -> Generator[Attempt, Search, Search]:
        search = yield replace(self._attempt, **changes)
        self.backtracks += search.backtracks
        self._verdicts |= search.verdicts
        return search

    def write(self, opening: Tokens, path: Tokens) -> Generator[Attempt, Search, int]:
        """Go on from `opening` along `path`, in one pass of the model.

        Returns how much of it the checks and the caller's own processors let through.
        """

        def steer(prefix: Tokens, scores: Tensor) -> Tensor:
            token = path[len(prefix)]
            scores = only(scores, token)
            if token in self.limits.end_tokens:
                scores[token] = 0.0  # A minimum length never forces more text.
            return scores

        search = yield from self.search(
            opening=opening,
            max_backtracks=0,
            steer=steer,
            guess=lambda prefix: path[len(prefix) : -1],
            ends=path.__eq__,
        )
        return search.front

    def sentence_ends(self, tokens: Tokens) -> list[tuple[str, int]]:
        """Each sentence of a path, with the number of tokens up to its end."""
        text = self.vocabulary.decode(tokens)
        spans = split_sentences(text)
        ends = self.vocabulary.boundaries(tokens, [end for _, end in spans])
        return [(text[a:b], end) for (a, b), end in zip(spans, ends, strict=True)]

    def first_word(self, tokens: Tokens) -> int:
        """The position after the prompt and any special tokens that follow it."""
        silent = self.vocabulary.special - self.limits.end_tokens
        positions = range(len(self.start), len(tokens))
        return next((n for n in positions if tokens[n] not in silent), len(tokens))

    def entropy(self, tokens: Tokens, position: int) -> float:
        return self._predictions[tokens[:position]].entropy or 0.0

    def trace(self, tokens: Tokens, positions: list[int]) -> list[Token]:
        """What the report says of the tokens at these positions of a searched path."""
        refused: dict[Tokens, list[Refusal]] = {}
        for path, verdict in self._verdicts.items():
            if not verdict.passed and path[:-1] == tokens[: len(path) - 1]:
                refusal = Refusal(self.vocabulary.text(path[-1]), verdict.check)
                refused.setdefault(path[:-1], []).append(refusal)
        trace = []
        for position in positions:
            prefix, token = tokens[:position], tokens[position]
            attended = self._predictions[prefix].attended
            verdict = self._verdicts.get((*prefix, token), Verdict(True, "unchecked"))
            trace.append(
                Token(
                    token,
                    self.vocabulary.text(token),
                    verdict.check,
                    self.entropy(tokens, position),
                    None if attended is None else self.source.encoded.span(attended),
                    refused.get(prefix, []),
                )
            )
        return trace

    def _judge(self, prefix: Tokens, token: int, last: bool, forced: bool) -> Verdict:
        return self._gate.judge(prefix, token, self._predictions[prefix], last, forced)

    def _guess(self, prefix: Tokens) -> Tokens:
        room = min(_GUESSED, self.limits.max_length - 1 - len(prefix))
        return tuple(t for t in self.source.encoded.continuation(prefix, room) if t >= 0)
