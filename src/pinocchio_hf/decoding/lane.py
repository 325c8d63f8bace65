"""One input's share of a call: its attempts, and what they have found."""

from collections.abc import Generator
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from ..aliases import Tokens
from ..runtime.decoder import Decoder
from ..runtime.hearing import Sound
from ..support.clauses import claims, has_final_mark
from ..support.gate import Gate, Verdict
from .call import Call
from .round import only
from .search import Attempt, Search
from .sources import Input
from .trace import Trace

_CAUTION = 3
_GUESSED = 4
_SAMPLED_CANDIDATES = 50
# The log-probability of a full stop under which a sentence is taken to be incomplete.
_LEAST_STOP = -5.5


class Lane:
    #: Set when the model is Whisper.
    sound: Sound

    def __init__(
        self, input: Input, embeddings: Any, decoder: Decoder, index: int, call: Call
    ) -> None:
        policy, source, vocabulary = input.policy, input.source, input.vocabulary
        self.policy, self.source, self.vocabulary = policy, source, vocabulary
        self.start, self.checker = input.start, input.checker
        self.limits = call.limits()
        self.end: Tokens = tuple(call.end_tokens[:1])
        # A sentence that fails here is mended, so more is asked of it than `check()` asks.
        self.threshold = 1 - (1 - max(0.1, policy.strictness)) ** _CAUTION
        self.backtracks = 0
        self._gate = Gate(policy, source, vocabulary, embeddings)
        self._predictions = decoder.known[index]
        self.trace = Trace(input, self._predictions, decoder.words[index])
        candidates = self.limits.ranked
        if policy.checks_tokens:
            sampled = (call.config.top_k or _SAMPLED_CANDIDATES) if call.config.do_sample else 0
            candidates = max(candidates, policy.candidates or 0, sampled * self.limits.beams)
        self._candidates = candidates

    @cached_property
    def source_tokens(self) -> Tokens:
        """Without the instruction, which the encoder's own tokens have."""
        return self.vocabulary.encode(self.source.prose)

    def search(self, **changes: Any) -> Generator[Attempt, Search, Search]:
        backtracks = self.policy.max_backtracks
        judge = partial(self._judge, self._gate)
        usual = Attempt(self.start, judge, backtracks, self._candidates, self._guess)
        search = yield replace(usual, **changes)
        self.backtracks += search.backtracks
        self.trace.note(search)
        return search

    def draft(self) -> Generator[Attempt, Search, Search]:
        """The first search. If sentences will be checked, the word rules wait for them.

        Refusing a name in mid-word makes a model stammer, and changes the sentences around it.
        """
        policy = self.policy
        if policy.checker is None and not policy.translated_numbers:
            return (yield from self.search())
        judge = partial(self._judge, replace(self._gate, drafting=True))
        refuses = policy.checks or policy.required or self.limits.sampling
        candidates = self._candidates if refuses else self.limits.ranked
        return (yield from self.search(judge=judge, candidates=candidates))

    def write(self, opening: Tokens, path: Tokens) -> Generator[Attempt, Search, bool]:
        """Go on from `opening` along `path`, in one pass of the model.

        Returns whether the checks and the caller's own processors let all of it through.
        """

        search = yield from self.search(
            opening=opening,
            max_backtracks=0,
            steer=lambda prefix, scores: only(scores, path[len(prefix)]),
            guess=lambda prefix: path[len(prefix) : -1],
            forced=True,
            ends=path.__eq__,
        )
        return bool(search.finished) and search.finished[0].tokens == path

    def breaks_word_rules(self, text: str) -> bool:
        return self.policy.word_rules and bool(self.source.violations(text))

    def has_searched(self, path: Tokens) -> bool:
        """Whether a search has already taken this path, and so checked and traced it."""
        return path in self.trace.verdicts and self.trace.verdicts[path].passed

    def was_cut_off(self, path: Tokens) -> bool:
        """By a limit, which may also have forced the end token."""
        return len(path) >= self.limits.max_length or path[-1] not in self.limits.end_tokens

    def opens_sentence(self, path: Tokens) -> bool:
        """False in the middle of a sentence that a decoder prompt began."""
        text = self.vocabulary.decode(path).strip()
        return path != self.start or not text or text.endswith(":") or has_final_mark(text)

    def sentences(self, path: Tokens, start: int) -> list[tuple[str, Tokens]]:
        """Each sentence after `start` as text and tokens. The text has any prompt that it ends."""
        text = self.vocabulary.decode(path)
        skipped = len(self.vocabulary.decode(path[:start])) * self.opens_sentence(path[:start])
        spans = [(skipped + a, skipped + b) for a, b in claims(text[skipped:])]
        ends = self.vocabulary.boundaries(path, [end for _, end in spans])
        return [
            (text[a:b], path[max(start, first) : last])
            for (a, b), first, last in zip(spans, [start, *ends], ends, strict=False)
            if last > max(start, first)
        ]

    def shortenings(
        self, before: Tokens, tokens: Tokens, text: str, offsets: list[int]
    ) -> list[str]:
        """`text` ended at those offsets where the model would put a full stop, best first."""
        path = before + tokens
        shift = self.vocabulary.decode(path).find(text[:20], len(self.vocabulary.decode(before)))
        if shift < 0 or not self.vocabulary.full_stop:
            return []
        chances = {}
        ends = self.vocabulary.boundaries(path, [shift + offset for offset in offsets])
        for offset, end in zip(offsets, ends, strict=True):
            prediction = self._predictions.get(path[:end])
            whole = self.vocabulary.decode(path[:end]).endswith(text[:offset])
            if whole and prediction and prediction.stop > _LEAST_STOP:
                chances[text[:offset] + "."] = prediction.stop
        return sorted(chances, key=lambda short: -chances[short])

    def first_word(self, tokens: Tokens) -> int:
        """The position after the prompt and any special tokens that follow it."""
        silent = self.vocabulary.special - self.limits.end_tokens
        positions = range(len(self.start), len(tokens))
        return next((n for n in positions if tokens[n] not in silent), len(tokens))

    def entropy(self, tokens: Tokens, position: int) -> float:
        return self._predictions[tokens[:position]].entropy or 0.0

    def _judge(self, gate: Gate, prefix: Tokens, token: int, last: bool, forced: bool) -> Verdict:
        return gate.judge(prefix, token, self._predictions[prefix], last, forced)

    def _guess(self, prefix: Tokens) -> Tokens:
        room = min(_GUESSED, self.limits.max_length - 1 - len(prefix))
        return tuple(t for t in self.source.encoded.continuation(prefix, room) if t >= 0)
