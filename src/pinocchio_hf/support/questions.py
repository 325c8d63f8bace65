"""How sentence checks ask for entailment: they yield questions, so that callers can batch them."""

from collections.abc import Generator
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Question(NamedTuple):
    premise: str
    claim: str


#: A computation that yields questions, is sent their probabilities of entailment, and returns a T.
Asking = Generator[list[Question], list[float], T]


def together(tasks: list[Asking[T]]) -> Asking[list[T]]:
    """Run tasks side by side, asking their questions as one list."""
    results: dict[int, T] = {}
    replies: dict[int, list[float] | None] = dict.fromkeys(range(len(tasks)))
    while True:
        asked = {}
        for index, reply in replies.items():
            try:
                asked[index] = next(tasks[index]) if reply is None else tasks[index].send(reply)
            except StopIteration as end:
                results[index] = end.value
        if not asked:
            return [results[index] for index in range(len(tasks))]
        answers = iter((yield [question for own in asked.values() for question in own]))
        replies = {index: [next(answers) for _ in own] for index, own in asked.items()}
