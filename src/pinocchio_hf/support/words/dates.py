"""The rule for dates: a day, its month and its year stand together in the source."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...text.lexicon import stopwords, word_set
from .numerals import ORDINALS, read_numeral
from .tokens import Token, at
from .units import ORDINAL_ENDINGS
from .violation import Violation

MONTH_NAMES = (
    "january february march april may june july august september october november december"
).split()
MONTHS = {word: n for n, name in enumerate(MONTH_NAMES, 1) for word in (name, name[:3])}
MONTHS["sept"] = 9
WEEKDAYS = word_set("monday tuesday wednesday thursday friday saturday sunday")
CALENDAR = WEEKDAYS.union(MONTH_NAMES)
_LINKS = word_set("and or to until")
_ALSO_VERBS = word_set("may march mar")
BEFORE_DATE = word_set("in on by until till from since last next early late mid of") | WEEKDAYS
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:t\w*)?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})|(\d\d?)/(\d\d?)/(\d\d)")


class Date(NamedTuple):
    day: int  # 0 where not given, as is the year
    month: int
    year: int
    tokens: range
    day_tokens: range


def find_dates(tokens: list[Token]) -> list[Date]:
    """Every month that has a day or a year beside it."""
    dates: list[Date] = []
    for i, token in enumerate(tokens):
        if token.key in MONTHS and (
            date := _read_date(tokens, i, dates[-1].tokens.stop if dates else 0)
        ):
            dates.append(date)
    return dates


def numeric_dates(key: str, month_first: bool = True) -> list[tuple[int, int, int]]:
    """The day, month and year that an identifier may be: 03/04/2024 is in March or in April."""
    readings = []
    if date := _YEAR_FIRST.fullmatch(key):
        readings = [(int(date[3]), int(date[2]), int(date[1]))]
    elif date := _YEAR_LAST.fullmatch(key):
        first, second, year = map(int, filter(None, date.groups()))
        year += 2000 * (year < 100)
        readings = [(first, second, year)] + [(second, first, year)] * (month_first or second > 12)
    return [(day, month, year) for day, month, year in readings if 0 < day < 32 and 0 < month < 13]


def _read_date(tokens: list[Token], i: int, free: int) -> Date | None:
    month = tokens[i]
    day, days = _day_before(tokens, i, free)
    first, stop = (days.start if day else i), i + 1
    if not day and _goes_on(tokens, stop):
        day, days = _day_at(tokens, stop + (tokens[stop].key == "the" and month.text.istitle()))
        stop = days.stop if day else stop
    year, after = 0, stop + (at(tokens, stop).key == "of")
    written = at(tokens, after)
    comma = day and written.gap.strip() == ","
    if _is_year(written) and (comma or _goes_on(tokens, after)):
        year, stop = int(written.key), after + 1
    if month.text in _ALSO_VERBS and stop == i + 1 and at(tokens, first - 1).key not in BEFORE_DATE:
        return None  # "3 may be missing"
    return Date(day, MONTHS[month.key], year, range(first, stop), days) if day or year else None


def _goes_on(tokens: list[Token], i: int) -> bool:
    token = at(tokens, i)
    shortened = tokens[i - 1].key in MONTHS and tokens[i - 1].key not in MONTH_NAMES
    return token.spaced or (shortened and token.gap.strip() == ".")


def _day_before(tokens: list[Token], i: int, free: int) -> tuple[int, range]:
    stop = i - (at(tokens, i - 1).key == "of")
    for start in (stop - 2, stop - 1):
        if start >= free and tokens[i].spaced and at(tokens, start - 1).kind != "symbol":
            day, days = _day_at(tokens, start)
            # "The first of May" is a date, and "the first May election" is not.
            if day and days.stop == stop and (stop < i or tokens[start].kind == "number"):
                return day, days
    return 0, range(0)


def _day_at(tokens: list[Token], i: int) -> tuple[int, range]:
    token, numeral = at(tokens, i), read_numeral(tokens, i)
    if numeral and 1 <= numeral.value <= 31:
        spelled = tokens[numeral.stop - 1].key in ORDINALS and token.key not in ("first", "second")
        ranked = numeral.ordinal and (at(tokens, i - 1).key == "the" or token.key.isdecimal())
        if spelled or ranked:
            return int(numeral.value), range(i, numeral.stop)
    if token.key.isdecimal() and len(token.key) <= 2 and 1 <= int(token.key) <= 31:
        return int(token.key), range(i, i + 1)
    return 0, range(0)


def _is_year(token: Token) -> bool:
    return len(token.key) == 4 and token.key.isdecimal() and "1000" < token.key < "2200"


def _more_days(tokens: list[Token], date: Date) -> Iterator[int]:
    """The days that share a date's month: "3-5 May", "August 2, 9 and 16"."""
    if not date.day:
        return
    step = -1 if date.day_tokens.start == date.tokens.start else 1
    i, last = date.day_tokens[0 if step < 0 else -1], date.day
    while True:
        i += step
        linked = at(tokens, i).key in _LINKS
        i += step * linked
        gap = at(tokens, i + (step < 0)).gap.strip()
        i -= step < 0 and at(tokens, i).key in ORDINAL_ENDINGS
        day, days = _day_at(tokens, i)
        if not day or (day - last) * step <= 0 or not (linked or gap in (",", "-", "–", "&")):
            return
        after = at(tokens, days.stop)
        if step > 0:  # "On May 3, 12 people left" and "May 3 to 9 June" have one day of May.
            if after.spaced and after.key not in stopwords():
                return
            i = days.stop - 1
        elif at(tokens, i - 1).key in MONTHS or (
            gap == "," and at(tokens, i).gap == ", " and last == date.day
        ):
            return
        last = day
        yield day


def _lone_days(tokens: list[Token]) -> Iterator[int]:
    """ "On the 19th." and "Wednesday 19th", but not "the 19th century"."""
    for i, token in enumerate(tokens):
        if token.kind == "number" and (day := _day_at(tokens, i))[0]:
            after = at(tokens, day[1].stop)
            alone = len(day[1]) > 1 and (not after.joined or after.key in stopwords())
            before = at(tokens, i - 1)
            if token.spaced and (before.key in WEEKDAYS or (before.key == "the" and alone)):
                yield day[0]


class Dates:
    def __init__(self, documents: Iterable[tuple[list[Token], list[Date]]]) -> None:
        self._known: set[tuple[int, int, int]] = set()
        for tokens, dates in documents:
            # Where a text has one month or one year, it need not say them twice.
            months = {
                MONTHS[t.key] for t in tokens if t.key in MONTHS and t.text not in _ALSO_VERBS
            }
            years = {int(token.key) for token in tokens if _is_year(token)}
            only_year = years.pop() if len(years) == 1 else 0
            for date in dates:
                for day in (date.day, 0, *_more_days(tokens, date)):
                    self._add(day, date.month, date.year or only_year)
            if len(months) == 1:
                for day in _lone_days(tokens):
                    self._add(day, min(months), only_year)

    def _add(self, day: int, month: int, year: int) -> None:
        self._known.update(((day, month, year), (day, month, 0)))

    def violations(self, tokens: list[Token], dates: list[Date]) -> Iterator[Violation]:
        for date in dates:
            if (date.day, date.month, date.year) not in self._known:
                yield Violation(tokens[date.tokens[0]].start, tokens[date.tokens[-1]].end, "date")
