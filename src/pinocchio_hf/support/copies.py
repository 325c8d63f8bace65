"""Source sentences made fit to stand in a summary, without changing what they claim."""

import re
from dataclasses import replace

from .lexicon import WORD
from .references import resolved
from .source import Source
from .speech import FIRST_OR_SECOND_PERSON, speaker_name, third_person
from .statements import Statement
from .turns import MAIL_HEADERS

_DATELINE = re.compile(
    r"[\w ,.'-]{0,40}\([A-Z][\w. ]{1,30}\)(?: ?(?:--|—|–) ?|(?=[A-Z\"]))|\([A-Z]{2,6}\) |[•*] "
)
_CONNECTIVE = re.compile(
    r"^(?:(?:But|And|Yet|Meanwhile) (?!for\b)|(?:However|Meanwhile|Also|In addition|Instead|"
    r"Nevertheless|As a result|Elsewhere|Separately|Still|So|Moreover|Furthermore), )"
)
_GREETING = re.compile(r"(?:Hi|Hello|Hey|Dear|Best|Kind|Many|Warm|Yours)(?: [\w.'’-]+){1,3},")


def copy_of(statement: Statement, source: Source) -> str | None:
    """The statement as a sentence of a summary; None if it cannot be taken out safely.

    A fragment's copy is safe only once it has been checked against what surrounds it.
    """
    if statement.corrected or statement.introduces or not _has_words(statement.text):
        return None
    if _GREETING.fullmatch(statement.text) or statement.text.partition(": ")[0] in MAIL_HEADERS:
        return None
    if statement.leads:  # Its lead may say that it is false, or whose words it is.
        leads = "".join(f"{lead.text.rstrip('.:')}: " for lead in statement.leads)
        return copy_of(replace(statement, text=leads + statement.text, leads=()), source)
    if "\ufffd" in statement.text:
        return None  # A character was lost, and it may have been "<".
    if statement.speaker is not None:
        is_small_talk = len(statement.lemmas) < 3
        return None if is_small_talk else _reported(statement)
    text: str | None = resolved(statement, source.statements)
    if statement.quoted:
        text = _closed(statement.text)
    if text is None:
        return None
    dateline = _DATELINE.match(text)
    if dateline and (statement.index == 0 or "(" not in dateline[0]):
        text = text[dateline.end() :]
    text = _CONNECTIVE.sub("", text)
    return _as_sentence(text.replace("Â£", "£"))


def _has_words(text: str) -> bool:
    """Unlike a row of a table. Some scripts have no spaces."""
    words = [word for word in WORD.findall(text) if not word.isdigit()]
    return bool(words) and (" " in text or (not text.isascii() and len(text) > 5))


def _closed(text: str) -> str | None:
    """A quotation can be copied from the sentence that says who speaks, but not from its middle."""
    opens_here = re.fullmatch(r'[^"“”]{8,}[:,] ["“][^"“”]+', text)
    return text + ("”" if "“" in text else '"') if opens_here else None


def _reported(statement: Statement) -> str | None:
    assert statement.speaker is not None
    text, speaker = third_person(statement), speaker_name(statement.speaker)
    # "Ann took Ann's pen" reads worse than the line itself.
    if text.endswith("?") or FIRST_OR_SECOND_PERSON.search(text) or not _is_about(speaker, text):
        verb = "asks" if text.endswith("?") else "says"
        return f'{speaker} {verb}, "{_as_sentence(statement.text)}"'
    return _as_sentence(text.rstrip("!"))


def _is_about(speaker: str, text: str) -> bool:
    return text.startswith(speaker) and text.count(speaker) == 1


def _as_sentence(text: str) -> str:
    text = text[:1].upper() + text[1:]
    return text if re.search(r"""[.!?…]["'”’)]*$""", text) else text.rstrip(",;") + "."
