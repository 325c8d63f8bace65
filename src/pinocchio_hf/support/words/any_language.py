"""The word rules that hold in any language: figures in digits, and identifiers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property

from ...text.lexicon import fold
from .dates import numeric_dates
from .identifiers import Identifiers
from .locale_numbers import Number, read_numbers
from .rounding import Sizes
from .spelled import SpelledNumbers
from .tokens import Token, tokenize
from .violation import Violation

_NEXT_WORDS = re.compile(r"\s([^\W\d_]+)(?:\s([^\W\d_]+))?")
# "3er", "20h30" and "2ème" are figures with an ending, and "mi-2024" is a word and a year.
_FIGURE = re.compile(r"\d+[a-z]+(?:\d\d)?(?:-\d+[a-z]*\d*)?|[A-Z]?[a-z]+-\d+[a-z]*")
_SETTLED = re.compile(r"\S*(?:\s+\S+){3}\s|[^\s\d]{12}[^\x00-\xff]")
_LOOK_BACK = 200  # characters


class AnyLanguage:
    def __init__(self, texts: list[str]) -> None:
        text = "\n".join(texts)
        tokens = tokenize(text)
        self._identifiers = Identifiers([(tokens, [])])
        self._spelled = SpelledNumbers(text)
        self._values: set[Decimal] = set()
        self._digits: set[Decimal] = set()  # the 1.2 of "1,2 Millionen" too
        for number in read_numbers(text):
            scale = self._scale(text, number)
            self._values.update(value * scale for value in number.values)
            self._digits.update(number.values)
            if not _is_thousands(text, number):
                self._values.update(number.parts)
        self._months: dict[tuple[int, int], set[int]] = defaultdict(set)  # by day and year
        for key in {token.key for token in tokens if token.kind == "identifier"}:
            for day, month, year in numeric_dates(key, month_first=False):
                self._months[day, year].add(month)
                self._values.add(Decimal(year))

    def violations(self, text: str, start: int = 0) -> Iterator[Violation]:
        whole: set[int] = set()  # characters of identifiers, whose digits are not figures
        for token in tokenize(text, start):
            if token.kind == "identifier" and not _is_figure(token):
                whole.update(range(token.start, token.end))
                if token.key not in self._identifiers and not self._has_date(token.key):
                    yield Violation(token.start, token.end, "identifier")
        for number in read_numbers(text, start=start):
            if number.start not in whole and not self._has(text, number):
                yield Violation(number.start, number.end, "number")

    def first_violation(self, prefix: str) -> Violation | None:
        """A figure is settled three words later, when no digits or scale can still join it."""
        start = prefix.rfind(". ", 0, max(0, len(prefix) - _LOOK_BACK)) + 1
        settled = (v for v in self.violations(prefix, start) if _SETTLED.match(prefix, v.end))
        return next(settled, None)

    def _has(self, text: str, number: Number) -> bool:
        scale = self._scale(text, number)
        for value in number.values:
            if value in (self._values if scale > 1 else self._digits):
                return True
            if self._knows(value * scale):
                return True
            places = -int(value.as_tuple().exponent)
            if scale > 1 and places > 0:  # "4,2 Millionen" shows how exact it is.
                half = Decimal(scale) / 10**places / 2
                if self._sizes.has_between(value * scale - half, value * scale + half):
                    return True
        if not number.parts or _is_thousands(text, number):
            return False
        return all(not part or self._knows(part) for part in number.parts)

    def _knows(self, value: Decimal) -> bool:
        return value in self._values or value in self._spelled

    def _has_date(self, key: str) -> bool:
        """A month that the source gives by name cannot be compared."""
        for day, month, year in numeric_dates(key, month_first=False):
            if months := self._months.get((day, year)):
                return month in months
            return self._knows(Decimal(day)) and self._knows(Decimal(year))
        return False

    def _scale(self, text: str, number: Number) -> int:
        found, scale = _NEXT_WORDS.match(text, number.end), 1
        for word in filter(None, found.groups() if found else ()):
            if (factor := self._spelled.scales.get(fold(word))) is None:
                break
            scale *= factor
        return scale

    @cached_property
    def _sizes(self) -> Sizes:
        return Sizes(self._values)


def _is_figure(token: Token) -> bool:
    grouped = re.fullmatch(r"[1-9]\d?\d?(?:\.\d{3})+[a-z]*", token.text)
    return bool(grouped or _FIGURE.fullmatch(token.text))


def _is_thousands(text: str, number: Number) -> bool:
    """Whether the spaces in "850 000" join one number, whose groups then say nothing alone."""
    return bool(number.values) and len(text[number.start : number.end].split()) > 1
