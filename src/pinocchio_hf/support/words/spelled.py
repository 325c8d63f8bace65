"""The numbers that a text spells out, in any language that Unicode's CLDR has rules for."""

import runpy
from collections import Counter
from contextlib import suppress
from decimal import Decimal
from functools import cache, cached_property, lru_cache
from importlib.util import find_spec
from pathlib import Path

from unicode_rbnf import FormatPurpose, RbnfEngine
from unicode_rbnf.engine import RbnfError

from .tokens import spaced_words

_SAMPLE = 20_000  # characters that tell the language
_SCALES = (10**3, 10**6, 10**9, 10**12)


class SpelledNumbers:
    def __init__(self, text: str) -> None:
        self._text = text
        self._languages = _likely_languages(text[:_SAMPLE])
        #: Words such as "Millionen", folded, and their values.
        self.scales = {w: n for code in self._languages for w, n in _scale_words(code).items()}

    def __contains__(self, value: Decimal) -> bool:
        if value != value.to_integral_value() or value >= 10**15:
            return False
        spellings = {words for code in self._languages for words in _spellings(int(value), code)}
        return any(
            self._vocabulary.issuperset(words.split()) and f" {words} " in self._words
            for words in spellings
        )

    @cached_property
    def _words(self) -> str:
        return f" {spaced_words(self._text)} "

    @cached_property
    def _vocabulary(self) -> frozenset[str]:
        return frozenset(self._words.split())


def _likely_languages(text: str) -> list[str]:
    """Without this, Danish "ni" would make a 9 of every Spanish "ni"."""
    words = Counter(spaced_words(text).split())
    scores = {code: sum(words[w] for w in words.keys() & c) for code, c in _stop_words().items()}
    enough = 0.8 * max(scores.values())
    return [code for code, score in scores.items() if score >= enough]


@cache
def _stop_words() -> dict[str, frozenset[str]]:
    """spaCy's lists, read as files: importing fifty of its languages takes many seconds."""
    spacy = find_spec("spacy")
    assert spacy and spacy.origin
    found = {}
    for code in RbnfEngine.get_supported_languages():
        path = Path(spacy.origin).parent / "lang" / {"no": "nb"}.get(code, code) / "stop_words.py"
        if path.exists():
            found[code] = frozenset(map(spaced_words, runpy.run_path(str(path))["STOP_WORDS"]))
    return found


_engine = cache(RbnfEngine.for_language)


@lru_cache(maxsize=4096)
def _spellings(number: int, language: str) -> frozenset[str]:
    """In every gender and case, as a count and as a rank."""
    found: set[str] = set()
    for purpose in (FormatPurpose.CARDINAL, FormatPurpose.ORDINAL):
        with suppress(ValueError, RbnfError):  # Some languages have no rules for ranks.
            found.update(_engine(language).format_number(number, purpose).text_by_ruleset.values())
    return frozenset(filter(None, (spaced_words(words.replace("\xad", "")) for words in found)))


@cache
def _scale_words(language: str) -> dict[str, int]:
    """Spanish says "mil millones", so a word has the smallest scale that it ends."""
    words: dict[str, int] = {}
    for scale in _SCALES:
        for count in (1, 2, 5):
            with suppress(ValueError, RbnfError):
                for spelled in (
                    _engine(language).format_number(count * scale).text_by_ruleset.values()
                ):
                    *before, last = spaced_words(spelled.replace("\xad", "")).split()
                    if before and len(last) > 2:
                        words.setdefault(last, scale)
    return words
