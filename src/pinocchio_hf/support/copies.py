"""Source sentences made fit to stand in a summary, without changing what they claim."""

import re

from ..text.blocks import LOWEST_LEVEL
from ..text.lexicon import WORD
from ..text.outline import Statement
from ..text.references import is_stranded, resolved
from .source import Source
from .speech import FIRST_OR_SECOND_PERSON, speaker_name, third_person

_DATELINE = re.compile(
    r"[\w ,.'-]{0,40}\([A-Z][\w. ]{1,30}\)(?: ?(?:--|—|–) ?|(?=[A-Z\"]))|\([A-Z]{2,6}\) "
)
_CONNECTIVE = re.compile(
    r"^(?:(?:But|And|Yet|Meanwhile) (?!for\b)|(?:However|Meanwhile|Also|In addition|Instead|"
    r"Nevertheless|As a result|Elsewhere|Separately|Still|So|Moreover|Furthermore), )"
)
_LONGEST_LIST = 50  # words
_PART_OF_LIST = " (among other things)"


def copy_of(statement: Statement, source: Source) -> str | None:
    """The statement as a sentence of a summary; None if it cannot be taken out safely.

    Whether the copy still says what the source does is for the checker to tell.
    """
    block, text = statement.block, statement.text
    if block.kind not in ("paragraph", "item", "row") or not _has_words(text):
        return None
    # A lost character may have been "<", and a line that ends in a comma greets someone.
    if "\ufffd" in text or text.endswith(",") or (statement.unticked and block.mark != "[ ]"):
        return None
    if text.endswith(":"):  # A lead comes with the copy of what it leads into.
        return None
    if statement.speaker is not None:
        is_small_talk = len(statement.lemmas) < 3
        return None if is_small_talk else _reported(statement)
    copy = _closed(text) if statement.in_quotation else resolved(statement, source.statements)
    if copy is None:
        return None
    dateline = _DATELINE.match(copy)
    if dateline and (statement.index == 0 or "(" not in dateline[0]):
        copy = copy[dateline.end() :]
    copy = _with_lead(statement, "To do: " * statement.unticked + _CONNECTIVE.sub("", copy))
    if needs_heading(statement, source):
        copy = f"{statement.headings[-1].text.rstrip('.:')}: {copy}"
    return _as_sentence(copy)


def _with_lead(statement: Statement, copy: str) -> str:
    """A lead may say that its list is false. With only one item, the list would look complete."""
    leads = [lead for lead in statement.leads if lead.text.endswith(":")]
    if leads and statement.block.kind == "item" and len(items := leads[-1].led) > 1:
        whole = "; ".join("To do: " * each.unticked + each.text.rstrip(".;,") for each in items)
        is_flat = not any(each.led or each.unticked for each in items)
        fits = statement in items and is_flat and len(whole.split()) <= _LONGEST_LIST
        copy = whole if fits else copy.rstrip(".;,") + _PART_OF_LIST
    return " ".join([*(lead.text for lead in leads), copy])


def needs_heading(statement: Statement, source: Source) -> bool:
    """Whether, out of place, it could be taken to be about what another heading names."""
    heading = statement.headings[-1] if statement.headings else None
    if heading is None or not heading.lemmas.isdisjoint(statement.lemmas):
        return False
    if source.document.headings_by_level[heading.block.level] < 2:
        return False
    # A line that only looks like a heading may be a caption, so it needs more reason.
    is_bare = statement.block.kind != "paragraph" or statement.index == heading.index + 1
    leans = is_stranded(statement.text) or re.match(r"The [a-z]", statement.text)
    return heading.block.level < LOWEST_LEVEL or bool(is_bare and (leans or statement.block.mark))


def cuts_list_short(sentence: str, evidence: list[Statement]) -> bool:
    """Whether it has a list's lead, colon and all, and only some of the items."""
    words = set(WORD.findall(sentence.lower()))
    for lead in evidence:
        items = [each for each in lead.led if each.block.kind == "item"]
        if (
            lead.text.endswith(":")
            and lead.text[-20:] in sentence
            and _PART_OF_LIST not in sentence
        ):
            own = [set(WORD.findall(item.text.lower())) for item in items]
            if any(2 * len(each & words) < len(each) for each in own):
                return True
    return False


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
