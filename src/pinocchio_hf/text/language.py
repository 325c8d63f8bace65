"""Which language a text is in."""

import re
from functools import cache
from typing import Any

from .english import english
from .lexicon import WORD, stopwords

_SAMPLE = 5_000
_ADDRESS_OR_CODE = re.compile(r"(?<!\S)[^\s/@=_]*+[/@=_]\S*|n['’]t\b")
# Nigerian Pidgin, Scots, Latin and "no language" are what the detector calls terse English.
_NEAR_ENGLISH = ("en", "pcm", "sco", "la", "zxx")
_LEAST_ODDS = 100
_OTHER_SCRIPTS = re.compile(r"[\u0370-\u1dff\u2e80-\ufefe]+")


def is_english(text: str) -> bool:
    """In doubt it is: logs, jargon and lists of names have little that any language has."""
    step = max(1, len(text) // _SAMPLE)
    sample = " ".join(text[start : start + 100] for start in range(0, len(text), 100 * step))
    sample = _ADDRESS_OR_CODE.sub("", text if step == 1 else sample)
    sample = sample.lower() if sample.isupper() else sample
    sample = _without_quoted_scripts(sample)
    words = _common_words(sample)
    if sum(word in english().ordinary for word in words) >= 0.85 * len(words):
        return True
    ranked = _detector().rank(sample)
    language, chance = ranked[0]
    return bool(language in _NEAR_ENGLISH or chance < _LEAST_ODDS * dict(ranked)["en"])


def language_of(text: str) -> str:
    """Its ISO 639 code."""
    return "en" if is_english(text) else str(_detector().classify(text[:_SAMPLE].lower())[0])


def _without_quoted_scripts(text: str) -> str:
    """A few words in another script decide the detector, even inside English sentences."""
    latin = _OTHER_SCRIPTS.sub("", text)
    words = WORD.findall(latin.lower())
    has_grammar = not stopwords().isdisjoint(words) and set(_common_words(latin)) - stopwords()
    is_frame = has_grammar and 4 * sum(map(len, words)) >= sum(map(len, WORD.findall(text)))
    return latin if is_frame else text


@cache
def _detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def mixes_in_english(claim: str, source_words: frozenset[str]) -> bool:
    """An English model that reads another language writes half of each, and checkers pass it."""
    words = _common_words(claim)
    added = [word for word in WORD.findall(claim.lower()) if word not in source_words]
    has_english = any(len(word) > 1 and word in stopwords() for word in added)
    return has_english and any(len(w) > 2 and w not in english().ordinary for w in words)


def _common_words(text: str) -> list[str]:
    """Without names, which languages share."""
    return [word for word in WORD.findall(text) if word.isalpha() and not word[0].isupper()]
