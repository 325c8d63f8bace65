"""Labelled claims with the premises that the checker would choose for them."""

from collections import defaultdict
from collections.abc import Iterable

from ...text.document import Document
from ..interface import Claim
from ..premises import Premises
from ..windowed import WindowedChecker
from .fitting import Example, LabelledClaim


def examples_of(
    document: Document, claims: Iterable[LabelledClaim], checker: WindowedChecker
) -> list[Example]:
    """Claims that get the same premise share an example. One that is too long is left out."""
    premises = Premises.of(document, checker.count, checker.premise_tokens, checker.retriever)
    sharing = defaultdict(list)
    for labelled in claims:
        if checker.fitted(claim := Claim(labelled.text, labelled.context)) == claim:
            sharing[premises.choose(claim).text].append(labelled)
    return [Example(premise, tuple(own)) for premise, own in sharing.items()]
