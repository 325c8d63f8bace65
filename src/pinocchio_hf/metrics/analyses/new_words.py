"""The words of a summary that its source lacks in any inflection.

Importing spaCy imports torch, so its lemma table is read here without it.
"""

import re
from dataclasses import dataclass

from ...text.lexicon import fold, table, word_set
from ...text.sentences import split_sentences

# Negations and numbers are not here: they change what is claimed.
FUNCTION_WORDS = word_set(
    "a an the this that these those some any each every both either other another such own "
    "i me my we us our you your he him his she her it its they them their there here "
    "himself herself itself themselves who whom whose which what when where why how "
    "am is are was were be been being have has had having do does did will would shall should "
    "can could may might must s d ll m re ve and or but if as because while whether although "
    "though so than then also too very just about above across after against along amid among "
    "around at before behind below between by down during for from in inside into near of off "
    "on onto out outside over since through to towards under until up upon with within "
    "aren couldn didn doesn don hadn hasn haven isn shouldn wasn weren wouldn"
)
_ALSO_NAMES = word_set("May Will Don")
_NUMERALS = dict(enumerate("zero one two three four five six seven eight nine ten".split()))
_WORD = re.compile(r"\d++(?:[.,]\d++)*+|(?:[^\W\d_]|[\u0300-\u036f])++")


@dataclass(frozen=True)
class NewWord:
    text: str
    start: int
    #: It is in digits, or has a capital that its place in the sentence does not explain.
    name_or_number: bool


def word_count(text: str) -> int:
    return len(_WORD.findall(_mended(text)))


def new_words(source: str, summary: str) -> list[NewWord]:
    known = {form for word in set(_WORD.findall(_mended(source))) for form in _forms(word)}
    found, mended = [], _mended(summary)
    for start, end in split_sentences(summary):
        for place, match in enumerate(_WORD.finditer(mended, start, end)):
            word = match[0]
            acronym = len(word) > 1 and word.isupper()
            specific = word[0].isdigit() or acronym or (place > 0 and word[0].isupper())
            is_name = acronym or (specific and word in _ALSO_NAMES)  # "US" is no pronoun.
            if (is_name or fold(word) not in FUNCTION_WORDS) and known.isdisjoint(_forms(word)):
                found.append(NewWord(word, match.start(), specific))
    return found


def _mended(text: str) -> str:
    """A pound sign that was decoded twice, "Â£", holds no word. The length stays."""
    return text.replace("Â£", " £")


def _forms(word: str) -> set[str]:
    plain = fold(word)
    if plain.isdecimal() and len(plain) < 3:
        return {plain, _NUMERALS.get(int(plain), plain)}
    if plain == "t":  # What is left of "didn't".
        return {plain, "not"}
    if word[0].isdecimal():
        return {re.sub(r",(?=\d{3})", "", plain)}
    return {plain, table("lemma_lookup").get(plain, plain)}
