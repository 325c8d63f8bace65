"""The base of every checker whose model reads a limited number of tokens."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..text.document import Document
from .interface import Claim, Verdict
from .premises import Premises
from .retrieval import Retriever


class Pair(NamedTuple):
    premise: str
    claim: Claim


class WindowedChecker(ABC):
    """Chooses a premise that fits for each claim, so that the model never cuts one."""

    #: The most tokens of a premise, and of a claim with its context. Together they must fit.
    premise_tokens: int
    claim_tokens: int
    reads_only_english = False
    #: Finds sentences by meaning. Without one, they are found by their words alone.
    retriever: Retriever | None = None

    def __init__(self) -> None:
        # A tokenizer cannot be shared by threads.
        self._lock = threading.Lock()

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_lock"}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state, _lock=threading.Lock())

    @abstractmethod
    def count(self, text: str) -> int:
        """How many tokens the model makes of a text, without special ones."""

    @abstractmethod
    def read(self, pairs: Sequence[Pair]) -> Sequence[Verdict]:
        """A verdict on each pair. Its evidence is filled in afterwards."""

    def judge(self, claims: Sequence[Claim], document: Document) -> list[Verdict]:
        with self._lock:
            readable = {claim: fitted for claim in claims if (fitted := self.fitted(claim))}
            premises = Premises.of(document, self.count, self.premise_tokens, self.retriever)
            chosen = {claim: premises.choose(fitted) for claim, fitted in readable.items()}
            pairs = {c: Pair(p.text, readable[c]) for c, p in chosen.items() if p.text}
            verdicts = self.read(list(pairs.values())) if pairs else []
        found = {
            claim: replace(verdict, evidence=chosen[claim].evidence)
            for claim, verdict in zip(pairs, verdicts, strict=True)
        }
        # A claim whose end would go unread cannot pass, nor one for which no premise fits.
        return [found.get(claim, Verdict(0.0)) for claim in claims]

    def fitted(self, claim: Claim) -> Claim | None:
        """The claim, without its context if both are too long; None if it alone is."""
        for form in (claim, Claim(claim.text)):
            if self.count(f"{form.context} >> {form.text}") + 3 <= self.claim_tokens:
                return form
        return None
