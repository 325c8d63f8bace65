"""Whether a translation keeps its source's numbers, however each locale writes them."""

import re
import unicodedata
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from .words.dates import MONTHS
from .words.numerals import read_numeral, significant
from .words.prefixes import Prefixes
from .words.tokens import tokenize

# Digits with whatever a locale may put inside one number. A space only ever parts thousands.
_RUN = re.compile(r"\d{1,30}(?:[.,'’٫٬]\d{1,30}|[ \xa0\u202f]\d{3}(?!\d)){0,12}")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:(\D)\d{2,3}(?:\1\d{2,3})*)?(?<=\d{3})")
# These count in ten thousands or lakhs, so the digits stay and the value shown changes.
_OTHER_SCALE = re.compile(r"\s?(?:[万萬億亿兆만억]|lakh|crore|लाख|करोड़)")
_AFTERNOON = re.compile(r"(?<![\d:.])(\d\d?)(?:[:.]\d\d)?\s?p\.?m\b", re.IGNORECASE)
_IMPLIED = {"noon": 12, "midday": 12, "midnight": 24, "fortnight": 14, "half": 30, "quarter": 15}
_BEGUN = re.compile(r"(?:\d+[.,' \xa0\u202f])*\d+[.,' \xa0\u202f]?$")
_SEPARATORS = [(",", "."), ("'", "."), ("", "."), *((g, ",") for g in ["", *". \xa0\u202f"])]
_LARGEST_SPELLED = 20


class Number(NamedTuple):
    start: int
    end: int
    #: What it may mean as one number: "1,500" is 1500 or 1.5.
    values: frozenset[Decimal]
    #: Its runs of digits, for a date, a time or a list: "4.3.2021".
    parts: tuple[Decimal, ...]
    rescaled: bool


class TranslatedNumbers:
    def __init__(self, source: str, is_english: bool) -> None:
        self._source, self._is_english = source, is_english
        self._numbers = _numbers(source, is_english)
        self._known = {value for number in self._numbers for value in _meanings(number)}
        self._known |= _implied(source)
        self._digits = {significant(value) for value in self._known}
        self._is_rescaled = any(number.rescaled for number in self._numbers)

    def invented(self, text: str) -> list[str]:
        """The text's numbers that the source lacks."""
        strays = [number for number in _numbers(text) if not self._has(number)]
        if not self._is_english and not self._lost(text):
            # We cannot read "douze", so a small number may stand for a word of the source.
            strays = [number for number in strays if not _may_be_spelled(number)]
        return [text[number.start : number.end] for number in strays]

    def may_go_on(self, text: str) -> bool:
        """Whether an unfinished text has only the source's numbers, the last perhaps in part."""
        begun = _BEGUN.search(text[-40:])
        if begun and self._spellings.has(begun[0]):
            text = text[: -len(begun[0])]
        return all(map(self._has, _numbers(text)))

    @cached_property
    def _spellings(self) -> Prefixes:
        return Prefixes(
            f"{value:,f}".translate({ord(","): group, ord("."): point})
            for value in self._known
            for group, point in _SEPARATORS
        )

    def missing(self, text: str) -> list[str]:
        """The source's numbers that the text lacks, other than those it may have put in words."""
        return [self._source[n.start : n.end] for n in self._lost(text) if not _may_be_spelled(n)]

    def _lost(self, text: str) -> list[Number]:
        numbers = _numbers(text)
        kept = {value for number in numbers for value in (*number.values, *number.parts)}
        kept |= _implied(text)
        digits = {significant(value) for value in kept}
        rescaled = self._is_rescaled or any(number.rescaled for number in numbers)

        def is_kept(number: Number) -> bool:
            after = self._source[number.end : number.end + 16]
            with_scale = self._source[number.start : number.end] + " ".join(after.split(" ")[:2])
            meanings = number.values | _implied(with_scale)
            if rescaled and any(significant(value) in digits for value in number.values):
                return True
            in_parts = all(part in kept or part <= _LARGEST_SPELLED for part in number.parts)
            return bool(meanings & kept) or (not number.values and in_parts)

        return [number for number in self._numbers if not is_kept(number)]

    def _has(self, number: Number) -> bool:
        if number.values & self._known or all(part in self._known for part in number.parts):
            return True
        rescaled = number.rescaled or self._is_rescaled
        return rescaled and any(significant(value) in self._digits for value in number.values)


def _numbers(text: str, is_english: bool = False) -> list[Number]:
    numbers = []
    for run in _RUN.finditer(text):
        written = "".join(str(unicodedata.decimal(char, char)) for char in run[0])
        parts = tuple(map(Decimal, re.split(r"\D", written)))
        rescaled = bool(_OTHER_SCALE.match(text, run.end()))
        numbers.append(Number(*run.span(), _values(written, is_english), parts, rescaled))
    return numbers


def _values(written: str, is_english: bool) -> frozenset[Decimal]:
    readings = [(written, "0")]
    if decimal := re.fullmatch(r"(.+)([.,٫])(\d+)", written):
        whole, mark, fraction = decimal.groups()
        if mark not in whole and not (is_english and mark == ","):
            readings = [(whole, fraction), *([] if is_english else readings)]
    return frozenset(
        Decimal(f"{re.sub(r'[^0-9]', '', whole)}.{fraction}")
        for whole, fraction in readings
        if whole.isdigit() or _GROUPED.fullmatch(whole)
    )


def _meanings(number: Number) -> set[Decimal]:
    """The parts of "1,500" or "3.5" are not numbers of their own. Those of "9.30" may be."""
    is_time = len(number.parts) == 2 and number.parts[0] < 25 and number.parts[1] in range(0, 60, 5)
    is_whole = number.values and not (is_time and number.end - number.start in (4, 5))
    return set(number.values) | set(() if is_whole else number.parts)


def _implied(text: str) -> set[Decimal]:
    """What English says in words, and what another locale writes for an hour or a decade."""
    tokens = tokenize(text)
    numerals = [read_numeral(tokens, n) for n, token in enumerate(tokens)]
    words = {
        numeral.value
        for token, numeral, n in zip(tokens, numerals, range(len(tokens)), strict=True)
        if numeral and (token.kind == "word" or numeral.stop > n + 1)
    }
    named = {(MONTHS | _IMPLIED).get(token.key) for token in tokens} - {None}
    hours = {int(hour) % 12 + 12 for hour in _AFTERNOON.findall(text)}
    decades = {int(year) % 100 for year in re.findall(r"\b(\d{3}0)'?s\b", text)}
    return words | {Decimal(value) for value in named | hours | decades if value is not None}


def _may_be_spelled(number: Number) -> bool:
    return any(
        value % 1 == 0 and (value <= _LARGEST_SPELLED or len(significant(value)) == 1)
        for value in number.values
    )
