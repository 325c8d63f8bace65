"""When a claim that stands in the source word for word needs no model."""

import re
from collections.abc import Collection

from ..text.document import Document
from ..text.index import wording
from ..text.outline import Statement
from ..text.references import is_stranded
from .interface import Verdict

_LOOK_AHEAD, _MOST_SECOND_THOUGHTS = 30, 2
_ALL_QUOTED = re.compile(r"""["“'‘«„].*["”'’»“][.!?]?""")
_FIGURE = re.compile(r"\d+(?:[.,:]\d+)*")
# "That report was wrong" speaks of the sentence before it.
_SPEAKS_OF_LAST = re.compile(r"(?:But |However, )?(?:th(?:is|at|ese|ose)|it)\b", re.IGNORECASE)


def proof(
    text: str, document: Document, own: Statement | None = None, beside: Collection[str] = ()
) -> Verdict | None:
    """A sure verdict, if the source has the sentence and the summary has all that governs it.

    `own` is the claim in its summary's outline, and `beside` has the wording of that summary's
    sentences.
    """
    places = document.places
    for found in document.index.worded_as(text)[:_LOOK_AHEAD]:
        later = second_thoughts(found, document.statements, places[found])
        is_apart = len(document.passages) > 1 and is_stranded(text)
        before = document.statements[max(0, places[found] - 1) : places[found]] if is_apart else []
        needed = {wording(each.text) for each in (*before, *later)}
        if _frame(found) == _frame(own) and all(each in beside for each in needed):
            return Verdict(1.0, [each.span for each in (found, *found.leads)])
    return None


def _frame(statement: Statement | None) -> tuple[object, ...]:
    if statement is None:
        return [], None, False, False, False, False
    return (
        [wording(each.text) for each in statement.governors],
        statement.speaker,
        bool(statement.block.quoted),
        statement.unticked,
        statement.in_quotation or bool(_ALL_QUOTED.fullmatch(statement.text)),
        statement.fragment or "\ufffd" in statement.text,
    )


def second_thoughts(
    statement: Statement, statements: list[Statement], place: int
) -> list[Statement]:
    """Later sentences that may take this one back. Whether they do is for a model to say."""
    figures, later = set(_FIGURE.findall(statement.text)), []
    for distance, other in enumerate(statements[place + 1 : place + 1 + _LOOK_AHEAD]):
        shared = len(other.lemmas & statement.lemmas)
        differs = (
            figures and statement.block.kind != "row" and set(_FIGURE.findall(other.text)) - figures
        )
        if (differs and (shared > 1 or not distance)) or (
            not distance and _SPEAKS_OF_LAST.match(other.text)
        ):
            later.append(other)
    return later[:_MOST_SECOND_THOUGHTS]
