"""How a plan asks the checker: it yields questions, so that its caller can put them together."""

from collections import defaultdict
from collections.abc import Generator
from typing import NamedTuple, TypeVar

from ..text.document import Document
from .interface import Checker, Claim, Verdict

T = TypeVar("T")


class Question(NamedTuple):
    claim: Claim
    document: Document


#: A computation that yields questions, is sent their verdicts, and returns a T.
Asking = Generator[list[Question], list[Verdict], T]


def answer(checker: Checker, questions: list[Question]) -> list[Verdict]:
    """One call for each document, and one verdict for each distinct claim."""
    claims: dict[Document, list[Claim]] = defaultdict(list)
    for claim, document in dict.fromkeys(questions):
        claims[document].append(claim)
    found: dict[Question, Verdict] = {}
    for document, own in claims.items():
        verdicts = list(checker.judge(own, document))
        if len(verdicts) != len(own) or not all(map(_is_verdict, verdicts)):
            raise TypeError(
                "a checker's judge() must give one Verdict for each claim, "
                "with a probability from 0 to 1, or None"
            )
        found |= {Question(c, document): v for c, v in zip(own, verdicts, strict=True)}
    return [found[question] for question in questions]


def _is_verdict(verdict: object) -> bool:
    return isinstance(verdict, Verdict) and 0 <= (verdict.probability or 0) <= 1
