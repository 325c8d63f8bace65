"""A summary's sentences as the claims that a checker is asked about."""

from ..text.claims import Claimed
from ..text.references import is_stranded
from .interface import Claim


def claim_at(summary: list[Claimed], number: int) -> Claim:
    """Its text ends with the sentence's. A speaker or an empty box changes what that says."""
    own = summary[number].statement
    marks = [f"{own.speaker}:" if own.speaker else "", own.block.mark * own.unticked]
    before = summary[number - 1].statement if number and is_stranded(own.text) else None
    context = (each.text for each in dict.fromkeys([*own.governors[-1:], before]) if each)
    return Claim(" ".join([*filter(None, marks), own.text]), " ".join(context))
