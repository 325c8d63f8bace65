"""Telling English from other languages, which is all that the checks need to know."""

import re

from .lexicon import WORD, stopwords, word_set
from .words.english import english

# Technical English has few ordinary words, but it has these, which its neighbours lack.
_ONLY_ENGLISH = word_set("the and with that this from has have were been not which")
_ADDRESS_OR_NOT = re.compile(r"(?<!\S)[^\s/@]*+[/@]\S*|n['’]t\b")
_FEWEST_FOREIGN_WORDS = 2


def is_english(text: str) -> bool:
    words = _common_words(text.lower() if text.isupper() else text)
    known = sum(word in english().ordinary for word in words)
    grammar = sum(word in _ONLY_ENGLISH for word in words)
    # Terse notes in jargon have neither, but no accents, and are held together by "after" or "via".
    joins = sum(len(word) > 2 and word in stopwords() for word in words)
    is_terse = all(map(str.isascii, words)) and joins >= 0.15 * len(words)
    return known >= 0.75 * len(words) or grammar >= 0.06 * len(words) or is_terse


def is_foreign(sentence: str) -> bool:
    """For a part of a text, where a few odd words are more often jargon than another language."""
    sentence = _ADDRESS_OR_NOT.sub("", sentence)
    words = {word for word in _common_words(sentence) if len(word) > 1}
    unknown = [w for w in words if w not in english().known and w not in english().names]
    if len(unknown) < _FEWEST_FOREIGN_WORDS:
        return False
    return words.isdisjoint(stopwords()) or not is_english(sentence)


def mixes_in_english(claim: str, source_words: frozenset[str]) -> bool:
    """An English model that reads another language writes half of each, and checkers pass it."""
    words = _common_words(claim)
    added = [word for word in WORD.findall(claim.lower()) if word not in source_words]
    has_english = any(len(word) > 1 and word in stopwords() for word in added)
    return has_english and any(len(w) > 2 and w not in english().ordinary for w in words)


def _common_words(text: str) -> list[str]:
    """Without names, which languages share."""
    return [word for word in WORD.findall(text) if word.isalpha() and not word[0].isupper()]
