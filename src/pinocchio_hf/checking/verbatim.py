"""When a claim that stands in the source word for word needs no model."""

import re
from collections.abc import Collection
from typing import NamedTuple

from ..text.document import Document
from ..text.index import wording
from ..text.lexicon import PLAIN_MARKS
from ..text.outline import Statement, together
from ..text.references import is_stranded
from .interface import Verdict

_LOOK_AHEAD, _MOST_SECOND_THOUGHTS = 30, 2
_ALL_QUOTED = re.compile(r"""["“'‘«„].*["”'’»“][.!?]?""")
_CITATION = re.compile(r" ?\[\d{1,3}\]")
_SPACE_AT_MARK = re.compile(r"(?<=\W)\s+(?!\.?\d)|(?<=\w)\s+(?=[^\w.]|\.(?!\d))")
_FIGURE = re.compile(r"\d+(?:[.,:]\d+)*")
# "That report was wrong" speaks of the sentence before it.
_SPEAKS_OF_LAST = re.compile(r"(?:But |However, )?(?:th(?:is|at|ese|ose)|it)\b", re.IGNORECASE)


class Setting(NamedTuple):
    """Where a claim stands in its summary."""

    #: The claim in the summary's own outline.
    own: Statement | None = None
    #: The `wording` of the summary's sentences, and the text of the one before the claim.
    beside: Collection[str] = ()
    before: str = ""


def proof(text: str, document: Document, setting: Setting, thorough: bool) -> Verdict | None:
    """A sure verdict, if the source has the sentence and the summary has all that bears on it.

    If `thorough`, that includes its neighbours in its paragraph.
    """
    statements = document.statements
    for found in document.index.worded_as(text)[:_LOOK_AHEAD]:
        place = document.places[found]
        needed = bearing_on(found, statements, place)
        if thorough:
            near = statements[max(0, place - 1) : place + 2]
            needed += [each for each in near if each.block is found.block and each is not found]
        quotation = next(together(statements[place : place + _LOOK_AHEAD]))
        antecedent = wording(statements[place - 1].text) if place else ""
        if (
            _spelling(text) in map(_spelling, (found.text, " ".join(s.text for s in quotation)))
            and _frame(found) == _frame(setting.own)
            and all(wording(each.text) in setting.beside for each in needed)
            and not (is_stranded(text) and wording(setting.before) not in ("", antecedent))
        ):
            return Verdict(1.0, [each.span for each in (found, *found.leads)])
    return None


def drops_box(text: str, document: Document, own: Statement | None = None) -> Verdict | None:
    """A sure failure, if it gives the words of an item with an empty box and nothing else."""
    found = document.index.worded_as(text)
    is_bare = own is None or not (own.unticked or own.governors)
    if is_bare and found and all(each.block.mark in ("[ ]", "☐") for each in found):
        return Verdict(0.0, [found[0].span])
    return None


def _spelling(text: str) -> str:
    """Only the first letter's case, spacing, the style of marks and a closing stop may differ."""
    text = _SPACE_AT_MARK.sub("", _CITATION.sub("", text).translate(PLAIN_MARKS)).rstrip(".!")
    return text[:1].lower() + text[1:]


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


def bearing_on(statement: Statement, statements: list[Statement], place: int) -> list[Statement]:
    """Sentences that may undo this one. Whether they do is for a model to say."""
    earlier = statements[max(0, place - _LOOK_AHEAD) : place]
    # Nothing marks where the paragraphs end that follow "These claims are false:".
    leads = [
        each
        for each in earlier
        if each.text.endswith(":") and each.headings == statement.headings
        if each.led and each.led[-1].block.kind == "paragraph" and not each.led[-1].block.quoted
    ]
    return [*leads[-1:], *_second_thoughts(statement, statements, place)]


def _second_thoughts(
    statement: Statement, statements: list[Statement], place: int
) -> list[Statement]:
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
