"""Pronouns and short names that need an earlier sentence, and what to put in their place."""

import re

from .lexicon import TITLES, stopwords
from .sentences import split_sentences
from .statements import Statement
from .words.english import english

_TITLE = "|".join(map(str.title, sorted(TITLES)))
_NAME_WORD = r"[A-Z][a-zà-ÿ]+(?:[-'’]?[A-Z][a-zà-ÿ]+)*"
_PERSON = rf"(?:(?:{_TITLE})\.? )?{_NAME_WORD}(?: {_NAME_WORD})?"
_OPENS_WITH_REFERENCE = re.compile(
    r"\W*(?:he|she|they|it|his|her|their|its|this|that|these|those|both|such|others?|another|"
    r"neither|because|there he|the (?:other|same|latter|former(?! \w)|pair|two|rest))\b",
    re.IGNORECASE,
)
_PERSONAL = re.compile(r"\b(?:he|she|his|her|him|they|their|them)\b", re.IGNORECASE)
_SUBJECT = re.compile(r"(?:He|She)(?= \w)|(?:His|Her)(?= \w)")
_NAMED_SUBJECT = re.compile(
    rf"(?P<name>{_PERSON})(?:, [^,]{{1,80}},)? (?:said|says|told|added|was|is|has|had|will|\w+ed)\b"
)
_NAMED_SPEAKER = re.compile(rf"[,'\"”] ?(?:said )?(?P<name>{_PERSON})(?: said| added)?\.$")


def is_stranded(sentence: str) -> bool:
    """Whether it cannot be understood without an earlier sentence."""
    if _OPENS_WITH_REFERENCE.match(sentence):
        return True
    pronoun = _PERSONAL.search(sentence)
    if pronoun is None:
        return False
    # Someone must have been named, outside a quotation, before the pronoun.
    before = re.sub(r'["“][^"”]*["”]?', "", sentence[: pronoun.start()])
    if re.search(r", (?:he|she|they) (?:said|says|added|told)\b", sentence) or not before.strip():
        return True
    words = re.findall(r"\w+", before)
    return len(words) < 2 or (len(words) < 6 and before.rstrip().endswith(","))


def keeps_antecedent(sentence: str, lost: list[str], written: str) -> bool:
    """Whether a sentence still points to the right thing once those before it are lost.

    It does if they only passed the same pronoun on, or if what replaced them opens as they did.
    """
    if not is_stranded(sentence):
        return True
    if not written:
        return False
    first = sentence.split()[0]
    naming = [text for text in lost if text.split()[0] != first or not is_stranded(text)]
    start, _ = split_sentences(written)[-1]
    return not naming or written[start:].split()[:2] == naming[-1].split()[:2]


def resolved(statement: Statement, statements: list[Statement]) -> str:
    """An opening "He" or "Her" replaced, where just one person has been the subject before it."""
    pronoun = _SUBJECT.match(statement.text)
    if pronoun is None:
        return statement.text
    male = pronoun[0] in ("He", "His")
    for earlier in reversed(statements[max(0, statement.index - 3) : statement.index]):
        same = _SUBJECT.match(earlier.text)
        if same and same[0] == ("He" if male else "She"):
            continue
        found = _NAMED_SUBJECT.match(earlier.text) or _NAMED_SPEAKER.search(earlier.text)
        if found and _is_sole_person(found["name"], earlier.text, male, statements):
            owner = "'s" if pronoun[0] in ("His", "Her") else ""
            return found["name"] + owner + statement.text[pronoun.end() :]
        break
    return statement.text


def with_full_names(sentence: str, earlier: str, written: str) -> str:
    """Write "Dave Baker" for "Mr Baker", if the source has one Baker and the summary none."""

    def expand(match: re.Match[str]) -> str:
        surname = match["surname"]
        mentions = re.findall(rf"(?:\b(\w+) )?\b({_NAME_WORD}) {surname}\b", earlier)
        if any(word.istitle() and word.lower() in english().names for word, _ in mentions):
            return match[0]  # The name before the surname may be a middle name.
        firsts = {first for _, first in mentions}
        titles = {first for first in firsts | {match["title"]} if first.lower() in TITLES}
        firsts = {first for first in firsts - titles if first.lower() not in english().ordinary}
        known = surname in written or surname in sentence[: match.start()]
        unsure = len(firsts) != 1 or len(titles) > 1
        quoted = len(re.findall('["“”]', sentence[: match.start()])) % 2
        return match[0] if known or unsure or quoted else f"{min(firsts)} {surname}"

    short = rf"\b(?P<title>Mr|Mrs|Ms|Miss)\.? (?P<surname>{_NAME_WORD})\b(?! [A-Z])"
    return re.sub(short, expand, sentence)


def _is_sole_person(name: str, sentence: str, male: bool, statements: list[Statement]) -> bool:
    words = name.replace(".", "").split()
    if words[0].lower() in stopwords() or words[0] in (("Mrs", "Ms", "Miss") if male else ("Mr",)):
        return False
    # A place, a club or "Detectives" is a subject too. A person has a title or an age somewhere.
    person = re.compile(rf"(?:{_TITLE})\.? (?:{_NAME_WORD} )?{words[-1]}\b|{words[-1]}, \d\d,")
    others = re.findall(rf"(?:{_TITLE})\.? ({_NAME_WORD})|{_NAME_WORD} ({_NAME_WORD})", sentence)
    alone = all(word in words for pair in others for word in pair if word)
    return alone and any(person.search(statement.text) for statement in statements)
