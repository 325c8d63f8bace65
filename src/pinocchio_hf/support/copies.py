"""Source sentences made fit to stand in a summary, without changing what they claim."""

import re

from .lexicon import WORD
from .references import resolved, with_full_names
from .source import Source
from .speech import FIRST_OR_SECOND_PERSON, speaker_name, third_person
from .statements import Statement

_DATELINE = re.compile(r"^(?:[\w ,.'-]{0,40})\([A-Z][\w. ]{1,30}\)(?: ?(?:--|—|–) ?|(?=[A-Z\"]))")
_AGENCY = re.compile(r"^(?:[A-Z][\w ,.'-]{0,30})?\([A-Z]{2,6}\) (?=[A-Z\"])")
_CONNECTIVE = re.compile(
    r"^(?:(?:But|And|Yet|Meanwhile) (?!for\b)|(?:However|Meanwhile|Also|In addition|Instead|Nevertheless|"
    r"As a result|Elsewhere|Separately|Still|So|Moreover|Furthermore), )"
)


def copy_of(statement: Statement, source: Source, written: str) -> str | None:
    """The statement as a sentence to follow `written`; None if it cannot be taken out safely."""
    if statement.corrected or statement.fragment or len(WORD.findall(statement.text)) < 2:
        return None
    if statement.speaker is not None:
        return _reported(statement)
    text = resolved(statement, source.statements)
    if statement.quoted:
        text = _closed(text)
    if text is None:
        return None
    text = _CONNECTIVE.sub("", _AGENCY.sub("", _DATELINE.sub("", text)))
    text = with_full_names(text, source.text[source.start : statement.span[0]], written)
    return _as_sentence(text.replace("Â£", "£"))


def _closed(text: str) -> str | None:
    """A quotation can be copied from the sentence that says who speaks, but not from its middle."""
    opens_here = re.fullmatch(r'[^"“”]{8,}[:,] ["“][^"“”]+', text)
    return text + ("”" if "“" in text else '"') if opens_here else None


def _reported(statement: Statement) -> str | None:
    assert statement.speaker is not None
    text, speaker = third_person(statement), speaker_name(statement.speaker)
    if text.endswith("?") or FIRST_OR_SECOND_PERSON.search(text) or speaker not in text:
        verb = "asks" if text.endswith("?") else "says"
        return f'{speaker} {verb}, "{_as_sentence(statement.text)}"'
    text = text.rstrip("!")
    if text.startswith(speaker):
        return _as_sentence(text)
    first = text.split()[0]
    if first.removesuffix("'s") != speaker_name(statement.listener or ""):
        text = text if first.isupper() else text[0].lower() + text[1:]
    return _as_sentence(f"{speaker} says {text}")


def _as_sentence(text: str) -> str:
    text = text[:1].upper() + text[1:]
    return text if re.search(r"""[.!?…]["'”’)]*$""", text) else text.rstrip(",;") + "."
