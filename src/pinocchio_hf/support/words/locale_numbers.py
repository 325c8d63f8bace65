"""Numbers in digits, read without knowing their locale."""

import re
import unicodedata
from collections.abc import Container, Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from .dates import MONTHS
from .numerals import read_numeral, significant
from .tokens import SPACES, tokenize
from .units import SHORT_SCALES

# Digits with whatever a locale may put inside one number. A space only ever parts thousands.
_RUN = re.compile(
    rf"(?:(?<![^\s(])\.)?\d{{1,24}}(?:[.,'’٫٬]\d{{1,24}}|[{SPACES}]\d{{3}}(?!\d)){{0,12}}"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:(\D)\d{2,3}(?:\1\d{2,3})*)?(?<=\d{3})")
_SEPARATORS = [(",", "."), ("'", "."), ("", "."), *((g, ",") for g in ["", *". \xa0\u202f"])]
_POWERS = {4: "万 萬 만", 5: "lakh लाख", 7: "crore करोड़", 8: "億 亿 억", 12: "兆 조"}
_SCALES = {word: 10**power for power, words in _POWERS.items() for word in words.split()}
_SCALE = re.compile(rf"\s?({'|'.join(_SCALES)})")
_SHORT_SCALE = re.compile(rf"(?<![\d.,])(\d{{1,4}}(?:\.\d+)?)({'|'.join(SHORT_SCALES)})\b")
_AFTERNOON = re.compile(r"(?<![\d:.])(\d\d?)(?:[:.]\d\d)?\s?p\.?m\b", re.IGNORECASE)
_TIME = re.compile(r"[012]?\d\.[0-5]\d")
_IMPLIED = {"noon": 12, "midday": 12, "midnight": 24, "fortnight": 14, "half": 30, "quarter": 15}
_LARGEST_SPELLED = 20


class Number(NamedTuple):
    start: int
    end: int
    #: What it may mean as one number: "1,500" is 1500 or 1.5.
    values: frozenset[Decimal]
    #: Its runs of digits, if it may be a date, a time or two numbers: "4.3.2021", "3 250".
    parts: tuple[Decimal, ...]

    @property
    def may_be_spelled(self) -> bool:
        return any(map(_is_small_or_round, self.values))

    def is_among(self, values: Container[Decimal], lenient: bool = False) -> bool:
        """The minutes of "15:00" need no source. With `lenient`, nor does a date's month."""
        excused = _LARGEST_SPELLED if lenient and not self.values else 0
        in_parts = bool(self.parts) and all(p in values or p <= excused for p in self.parts)
        return in_parts or any(value in values for value in self.values)


def read_numbers(text: str, is_english: bool = False, start: int = 0) -> list[Number]:
    numbers = []
    for run in _RUN.finditer(text, start):
        written = run[0]
        if not written.isascii():
            written = "".join(str(unicodedata.decimal(char, char)) for char in written)
        written = f"0{written}" if written.startswith(".") else written
        values = _values(written, is_english)
        if scale := _SCALE.match(text, run.end()):
            values = frozenset(value * _SCALES[scale[1]] for value in values)
        has_parts = not values or " " in written or written == "00" or _TIME.fullmatch(written)
        parts = tuple(map(Decimal, re.split(r"\D", written))) if has_parts else ()
        numbers.append(Number(*run.span(), values, parts))
    return numbers


def implied_values(text: str) -> list[Decimal]:
    """What English says in words, and what another locale writes for an hour or some years."""
    tokens, found = tokenize(text), list[Decimal | int]()
    for n, token in enumerate(tokens):
        numeral = read_numeral(tokens, n)
        if numeral and (token.kind == "word" or numeral.stop > n + 1):
            found.append(numeral.value)
        found += [named[token.key] for named in (MONTHS, _IMPLIED) if token.key in named]
    found += [Decimal(digits) * SHORT_SCALES[scale] for digits, scale in _SHORT_SCALE.findall(text)]
    found += [int(hour) % 12 + 12 for hour in _AFTERNOON.findall(text)]
    found += [int(decade) for decade in re.findall(r"\b\d\d(\d0)'?s\b", text)]
    for century, last in re.findall(r"\b(\d\d)\d\d[-–/](?:\1)?(\d\d)\b", text):
        found += [int(last), int(century + last)]
    return list(map(Decimal, found))


def spellings(value: Decimal) -> Iterator[str]:
    for group, point in _SEPARATORS:
        yield f"{value:,f}".translate({ord(","): group, ord("."): point})


@lru_cache(maxsize=4096)
def _values(written: str, is_english: bool) -> frozenset[Decimal]:
    readings = [(written, "")]
    if decimal := re.fullmatch(r"(.+)([.,٫])(\d+)", written):
        whole, mark, fraction = decimal.groups()
        if mark not in whole and not (is_english and mark == ","):
            readings = [(whole, fraction), *([] if is_english else readings)]
    return frozenset(
        Decimal(f"{re.sub(r'[^0-9]', '', whole)}.{fraction}")
        for whole, fraction in readings
        if whole.isdigit() or _GROUPED.fullmatch(whole)
    )


def _is_small_or_round(value: Decimal) -> bool:
    is_whole = value == value.to_integral_value()
    return is_whole and (value <= _LARGEST_SPELLED or len(significant(value)) == 1)
