"""A summary's sentences as the claims that a checker is asked about."""

from ..text.claims import Claimed
from ..text.document import Document
from ..text.outline import Statement
from ..text.references import is_stranded
from .interface import Claim

# In characters. It must fit a checker's window for a claim.
_LONGEST_PARAGRAPH = 450


def claim_at(summary: list[Claimed], number: int) -> Claim:
    """Its text ends with the sentence's. A speaker or an empty box changes what that says."""
    own = summary[number].statement
    marks = [f"{own.speaker}:" if own.speaker else "", own.block.mark * own.unticked]
    before = summary[number - 1].statement if number and is_stranded(own.text) else None
    context = (each.text for each in dict.fromkeys([*own.governors[-1:], before]) if each)
    return Claim(" ".join([*filter(None, marks), own.text]), " ".join(context))


def copied_paragraph(own: Statement, document: Document) -> Claim | None:
    """The sentence's whole paragraph, if that is one of the source's.

    "Second: $100." says little alone. Only what governs the paragraph is in doubt, so it is asked
    about as one claim.
    """
    whole = own.block.content.text
    if whole == own.text or own.speaker or own.unticked or len(whole) > _LONGEST_PARAGRAPH:
        return None
    found = (each.block.content.text for each in document.index.worded_as(own.text))
    outer = [each.text for each in own.governors if each.block is not own.block]
    return Claim(whole, " ".join(outer[-1:])) if whole in found else None
