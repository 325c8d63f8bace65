"""What a checker is: claims and a document go in, and a verdict on each claim comes out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from ..aliases import Span
from ..text.document import Document

#: The name of our own checker, which picks its English or its multilingual model for each text.
DEFAULT_CHECKER = "default"


@dataclass(frozen=True)
class Claim:
    """One sentence of a summary, without its markup."""

    text: str
    #: What it leans on in the summary: the sentence before it, its heading or its list's lead.
    context: str = ""


@dataclass(frozen=True)
class Verdict:
    #: The probability that the document supports all of the claim. None if it claims nothing.
    probability: float | None
    #: Ranges in `document.text`, the best first.
    evidence: Sequence[Span] = ()
    #: Ranges in the claim's text. They are reported only if the claim fails.
    unsupported: Sequence[Span] = ()


@runtime_checkable
class Checker(Protocol):
    """Any object with this method can be passed as `checker=`."""

    def judge(self, claims: Sequence[Claim], document: Document) -> Sequence[Verdict]:
        """One verdict for each claim, in order."""
