"""A summary in the making: the checked sentences so far, and the path that spells them."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

from ..aliases import Tokens
from ..report import Backtrack, Origin, Sentence
from ..text.lexicon import content_lemmas
from ..text.references import is_stranded
from .judging import Support
from .lane import Lane
from .output import Output, abstention, answer


@dataclass
class Wording:
    """One way to write a sentence. Without `tokens`, the tokenizer spells it."""

    text: str
    origin: Origin
    tokens: Tokens = ()
    support: Support | None = None

    def passes(self, threshold: float) -> bool:
        """The source's own sentence cannot be mended further, so it need only be likely."""
        if self.support is None:
            return False
        return self.support.score >= (min(threshold, 0.5) if self.support.verbatim else threshold)


class Summary:
    def __init__(self, lane: Lane, opening: Tokens) -> None:
        self._lane, self._opening = lane, opening
        self.path = opening
        self.wordings: list[Wording] = []
        self.dropped: list[str] = []
        self._taken_back: list[Backtrack] = []

    @property
    def text(self) -> str:
        return " ".join(wording.text for wording in self.wordings)

    @property
    def last(self) -> str:
        return self.wordings[-1].text if self.wordings else ""

    def changes_subject(self, wording: Wording) -> bool:
        """Whether "It" or "The bike" would now seem to mean what another heading names."""
        supports = [each.support for each in (*self.wordings[-1:], wording)]
        found = [support.evidence[0] for support in supports if support and support.evidence]
        if len(found) < 2 or found[0].headings == found[1].headings:
            return False
        before, own = found
        names = set(content_lemmas(wording.text))
        if not (before.headings and own.headings) or not names.isdisjoint(own.headings[-1].lemmas):
            return False
        subject = " ".join(wording.text.lower().split()[:2])
        is_shared = subject.startswith("the ") and subject in f"{before.text} {self.last}".lower()
        return is_shared or is_stranded(wording.text)

    @property
    def room(self) -> int:
        """For tokens, less the one that ends the output."""
        return self._lane.limits.max_length - len(self.path) - len(self._lane.end)

    def says(self, sentence: str, share: float = 0.9) -> bool:
        """Whether a sentence so far has this share of the sentence's words."""
        words = set(content_lemmas(sentence))
        return any(
            len(words.intersection(content_lemmas(wording.text))) >= share * len(words)
            for wording in self.wordings
        )

    def add(self, wording: Wording) -> Generator[Any, Any, bool]:
        """False if it does not fit, or a token check or the caller's own processors refuse it."""
        lane = self._lane
        path = self.path + (wording.tokens or lane.vocabulary.encode_after(self.path, wording.text))
        if len(path) > lane.limits.max_length - len(lane.end) and not lane.has_searched(path):
            return False
        # What gets out must be what was checked, though a vocabulary may lack a character.
        written = lane.vocabulary.decode(path)
        if not written.rstrip().endswith(wording.text) or lane.breaks_word_rules(written):
            return False
        if not lane.has_searched(path) and not (yield from lane.write(self.path, path)):
            return False
        self.path = path
        self.wordings.append(wording)
        return True

    def take_back(self, sentence: str, reason: str) -> None:
        self._lane.backtracks += 1
        self.dropped.append(sentence)
        at = len(self._lane.vocabulary.decode(self.path).strip())
        self._taken_back.append(Backtrack(at, sentence, reason))

    def clear(self) -> None:
        self.path, self.wordings = self._opening, []

    def output(self) -> Output:
        lane = self._lane
        if not self.wordings:
            return abstention(lane, "unsupported", self.dropped, taken_back=self._taken_back)
        sentences, scores = [], []
        for wording in self.wordings:
            assert wording.support is not None
            evidence = sorted(statement.span for statement in wording.support.evidence)
            scores.append(wording.support.score)
            sentences.append(Sentence(wording.text, wording.origin, scores[-1], evidence, True))
            sentences[-1].passages = lane.source.passages_of(evidence)
        supported = True
        # A decoder prompt is the caller's own, and is checked only as part of a sentence it opens.
        prompt = lane.vocabulary.decode(lane.start).strip()
        if prompt and lane.opens_sentence(lane.start):
            sentences.insert(0, Sentence(prompt))
            supported = prompt.endswith(":")
        return answer(
            lane,
            (self.path + lane.end)[: lane.limits.max_length],
            sentences,
            supported=supported or None,
            score=min(scores),
            dropped=self.dropped,
            tokens=lane.trace.tokens(self.path, list(range(len(lane.start), len(self.path)))),
            taken_back=self._taken_back,
        )
