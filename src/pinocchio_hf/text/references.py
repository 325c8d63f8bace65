"""Pronouns that need an earlier sentence, and the one case where a name can stand in for them."""

import re

from .lexicon import TITLE_PATTERN, stopwords, word_set
from .outline import Statement
from .people import may_be_a_person
from .sentences import split_sentences

_NAME_WORD = r"[A-Z][a-zà-ÿ]+(?:[-'’]?[A-Z][a-zà-ÿ]+)*"
_OPENS_WITH_REFERENCE = re.compile(
    r"\W*(?:he|she|they|it|his|her|their|its|this|that|these|those|both|such|others?|another|"
    r"neither|because|the (?:other|same|latter|former(?! \w)|pair|two|rest))\b",
    re.IGNORECASE,
)
_QUOTATION = re.compile(r'["“][^"”]*["”]?')
_PERSONAL = re.compile(r"\b(?:(?P<one>he|she|his|her|him)|they|their|them)\b", re.IGNORECASE)
_SPEAKS = r"(?:said|says|added|told)\b"
_SPEAKING_PRONOUN = re.compile(rf"(He|She)(?= (?:also )?{_SPEAKS})")
_TITLED_SPEAKER = re.compile(
    rf"((?:{TITLE_PATTERN})\.? {_NAME_WORD}(?: {_NAME_WORD})?)(?:, [^,]{{1,80}},)? {_SPEAKS}"
)
_OTHER_TITLES = {"He": word_set("Mrs Ms Miss Dame Lady"), "She": word_set("Mr Sir Lord")}


def is_stranded(sentence: str) -> bool:
    """Whether it cannot be understood without an earlier sentence."""
    if _OPENS_WITH_REFERENCE.match(sentence) or _QUOTATION.fullmatch(sentence):
        return True
    pronoun = _PERSONAL.search(sentence)
    if pronoun is None:
        return False
    # Someone must have been named, outside a quotation, before the pronoun.
    before = _QUOTATION.sub("", sentence[: pronoun.start()])
    words = re.findall(r"[^\W\d]+", before)
    if not words or re.search(rf", (?:he|she|they) {_SPEAKS}", sentence):
        return True
    if pronoun["one"]:
        # "Gray died" opens with a name that is also a word, unlike "Police said" or "Doctors".
        first = words[0].lower()
        named = first not in stopwords() and first != "police" and not first.endswith("s")
        return not (named or any(map(may_be_a_person, words)))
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
    # "They" may be anyone that the lost sentence mentioned, not only its subject.
    plural = re.search(r"\b(?:they|their|them)\b", sentence, re.IGNORECASE)
    return not naming or (not plural and written[start:].split()[:2] == naming[-1].split()[:2])


def resolved(statement: Statement, statements: list[Statement]) -> str:
    """Write "Mr Lee said" for "He said", where Mr Lee was speaking just before.

    After any other verb the pronoun may be someone else: "Dr Lee treated her. She died."
    """
    pronoun = _SPEAKING_PRONOUN.match(statement.text)
    if pronoun is None:
        return statement.text
    for earlier in reversed(statements[max(0, statement.index - 3) : statement.index]):
        same = _SPEAKING_PRONOUN.match(earlier.text)
        if same and same[0] == pronoun[0]:
            continue
        speaker = _TITLED_SPEAKER.match(earlier.text)
        titles = re.findall(rf"\b(?:{TITLE_PATTERN})\b", earlier.text)
        if speaker and len(titles) == 1 and titles[0] not in _OTHER_TITLES[pronoun[0]]:
            return speaker[1] + statement.text[pronoun.end() :]
        break
    return statement.text
