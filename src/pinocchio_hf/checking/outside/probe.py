"""Tries out a model whose labels do not say what it was trained for."""

from ..interface import Claim
from ..windowed import Pair, WindowedChecker

_DENIALS = {
    "The shop is open on Sundays.": "The shop is not open on Sundays.",
    "The council approved the budget.": "The council did not approve the budget.",
    "Anna has visited Rome.": "Anna has never visited Rome.",
}
_GAP = 0.2


def require_checking(checker: WindowedChecker, name: str) -> None:
    """A ranker finds a sentence's denial relevant to it. An untrained head cannot tell the two."""
    pairs = [Pair(fact, Claim(c)) for fact, denial in _DENIALS.items() for c in (fact, denial)]
    scores = [verdict.probability or 0.0 for verdict in checker.read(pairs)]
    same, denied = (sum(scores[start::2]) / len(_DENIALS) for start in (0, 1))
    if not (denied < 0.5 < same and same - denied > _GAP):
        raise ValueError(
            f"{name} is not a checker: it gives a sentence {same:.2f} against itself and "
            f"{denied:.2f} against its denial. It may be a ranker, untrained, or for another task"
        )
