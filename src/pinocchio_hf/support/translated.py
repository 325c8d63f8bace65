"""Whether a translation keeps its source's numbers, however each locale writes them."""

import re
from collections import Counter
from decimal import Decimal
from functools import cached_property

from ..text.lexicon import plain_words, stopwords
from ..text.prefixes import Prefixes
from .words.locale_numbers import Number, implied_values, read_numbers, spellings

_BEGUN = re.compile(r"(?:\d+[.,' \xa0\u202f])*\d+[.,' \xa0\u202f]?$")


class TranslatedNumbers:
    def __init__(self, source: str, is_english: bool) -> None:
        # "Preis: 1.500 Euro" has no word to tell its language by.
        self._is_english = is_english and not stopwords().isdisjoint(plain_words(source))
        self._source, self._numbers = source, read_numbers(source, self._is_english)
        self._known = _counts(self._numbers) + Counter(implied_values(source))

    def invented(self, text: str) -> list[str]:
        """The text's numbers that the source lacks."""
        numbers, lost = read_numbers(text), self._lost(text)
        strays = [number for number in numbers if not number.is_among(self._known)]
        if lost:  # Then a number said once too often has taken another's place.
            surplus = _counts(numbers) - self._known
            strays += [n for n in numbers if n.values and all(v in surplus for v in n.values)]
        elif not self._is_english:
            # We cannot read "douze", so a small number may stand for a word of the source.
            strays = [number for number in strays if not number.may_be_spelled]
        return [text[number.start : number.end] for number in strays]

    def missing(self, text: str) -> list[str]:
        """The source's numbers that the text lacks, other than those it may have put in words."""
        return [self._source[n.start : n.end] for n in self._lost(text) if not n.may_be_spelled]

    def may_go_on(self, text: str) -> bool:
        """Whether an unfinished text has only the source's numbers, the last perhaps in part."""
        begun = _BEGUN.search(text[-40:])
        if begun and self._spellings.has(begun[0]):
            text = text[: -len(begun[0])]
        return all(number.is_among(self._known) for number in read_numbers(text))

    @cached_property
    def _spellings(self) -> Prefixes:
        return Prefixes(spelling for value in self._known for spelling in spellings(value))

    def _lost(self, text: str) -> list[Number]:
        kept = {*_counts(read_numbers(text)), *implied_values(text)}

        def is_kept(number: Number) -> bool:
            # With the word after it: "1.2 million", "3 pm", "1970s".
            after = " ".join(self._source[number.end : number.end + 16].split(" ")[:2])
            implied = implied_values(self._source[number.start : number.end] + after)
            return number.is_among(kept, lenient=True) or not kept.isdisjoint(implied)

        return [number for number in self._numbers if not is_kept(number)]


def _counts(numbers: list[Number]) -> Counter[Decimal]:
    return Counter(value for number in numbers for value in {*number.values, *number.parts})
