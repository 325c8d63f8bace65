"""Vectara's HHEM 2.1: a T5 token classifier, whose verdict is on the first token."""

from typing import Any

from ..interface import Verdict
from .base import OutsideChecker

#: The defaults of its configuration class, which is code in its repository.
FOUNDATION = "google/flan-t5-base"
PROMPT = (
    "<pad> Determine if the hypothesis is true given the premise?\n\n"
    "Premise: {text1}\n\nHypothesis: {text2}"
)
# It has no limit of its own, but its memory grows with the square of the length.
_WINDOW = 2048


class HHEM(OutsideChecker):
    def __init__(self, t5: Any, tokenizer: Any, prompt: str = PROMPT) -> None:
        self._prompt = prompt
        super().__init__(t5, tokenizer, _WINDOW, prompt.format(text1="", text2=""))

    def _read_batch(self, pairs: list[tuple[str, str]]) -> list[Verdict]:
        texts = [self._prompt.format(text1=premise, text2=claim) for premise, claim in pairs]
        logits = self._logits(self._encode(texts))[:, 0]
        return [Verdict(score) for score in logits.softmax(-1)[:, 1].tolist()]
