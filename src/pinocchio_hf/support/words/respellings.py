"""Other ways to write what a source says. Each counts as a phrase of the source."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ...text.lexicon import stopwords, word_set
from .dates import BEFORE_DATE, MONTH_NAMES, WEEKDAYS, numeric_dates
from .numerals import CARDINALS, ORDINALS
from .tokens import Token

_LABEL = re.compile(r"#([a-z]+)(\d+)#|v()(\d+(?:\.\d+)?)|([a-z]{3,})[-_]?(\d+)|[a-z-]+-()(\d{3,})")
_MEASURE = re.compile(r"([0-9]+)([A-Za-z]+)")
_PERIOD = re.compile(r"(q[1-4]|h[12])(?:[-/]?(?:fy)?(\d{4}))?")
_FISCAL_YEAR = re.compile(r"fy-?(?:20)?(\d\d)")
_HUMP = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_ROMAN = "I II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI XVII XVIII XIX XX".split()
_SPELLED = list(CARDINALS)
_RANKS = list(ORDINALS)
_SMALL = {word: n for n in range(1, 21) for word in (str(n), _SPELLED[n])}
_SHORT_DAYS = {day[:n]: day for day in WEEKDAYS for n in (3, 4, 5) if n == 3 or day[0] == "t"}
_SHORT_MONTHS = {month[:3]: month for month in MONTH_NAMES} | {"sept": "september"}
_ALSO_WORDS = word_set("sat sun wed mar may")
_SHORTENED = _SHORT_DAYS | _SHORT_MONTHS


def respellings(tokens: list[Token]) -> Iterator[str]:
    for kind, written, key in {token[:3] for token in tokens}:
        if kind == "identifier":
            yield from _identifier(written, key)
        elif kind == "word":
            yield from _word(written, key)
    for before, token in pairwise(tokens):
        if token.key in ("quarter", "half") and before.key in _RANKS[1:5] and token.joined:
            yield f"{token.key[0].upper()}{ORDINALS[before.key]}"
        elif token.key in _SMALL or token.text in _ROMAN:
            yield from _numbered(before, token)
        if token.text in _SHORTENED and before.key in BEFORE_DATE:
            yield _SHORTENED[token.text].title()
        elif before.text in _SHORTENED and token.kind == "number":
            yield _SHORTENED[before.text].title()
        if token.gap == ":" and before.kind == "identifier":
            # The hour of "2024-03-05T10:15:01Z" is read as the end of its date.
            hour = re.search(r"\dt(\d\d)$", before.key)
            if hour and token.kind == "number":
                yield f"{hour[1]}:{token.key[:2]}"
        elif before.kind == "identifier" and re.fullmatch(r"x\d\d?", before.key):
            yield f"{before.key[1:]} {token.text}"
        elif token.gap in ("-", "/") and token.kind == before.kind == "number":
            yield from _short_date(before.key, token.key, token.gap)


def _identifier(written: str, key: str) -> Iterator[str]:
    if dates := numeric_dates(key):
        yield from (f"{day} {MONTH_NAMES[month - 1].title()} {year}" for day, month, year in dates)
    elif period := _PERIOD.fullmatch(key):
        part = "quarter" if key[0] == "q" else "half"
        yield f"{period[1].upper()}, the {_RANKS[int(key[1])]} {part}, {period[2] or ''}"
    elif fiscal := _FISCAL_YEAR.fullmatch(key):
        yield f"FY 20{fiscal[1]}, FY20{fiscal[1]}, FY{fiscal[1]}"
    elif times := re.fullmatch(r"[xq](\d\d?)([a-z]*)", key):  # "x3d", "q8h"
        yield f"{times[1]} {times[2]}"
    elif label := _LABEL.fullmatch(key):
        yield " ".join(filter(None, label.groups()))
    elif (measure := _MEASURE.fullmatch(written)) and len(key) < 12:
        yield f"{measure[1]} {measure[2]}"
    elif "_" in key and key.replace("_", "").isalpha():
        yield " ".join(_HUMP.findall(written))


def _word(written: str, key: str) -> Iterator[str]:
    if key in _SHORTENED and not (written.islower() and key in _ALSO_WORDS):
        yield _SHORTENED[key].title()
    elif key in WEEKDAYS or (key in MONTH_NAMES and not written.islower()):
        yield from (short.title() for short, full in _SHORTENED.items() if full == key)
    elif re.fullmatch("[A-Z]{3,}s?", written):  # "GPUs" and "GPU"
        yield written[:-1] if written.endswith("s") else f"{written}s"
    elif re.search("[a-z]{3}[A-Z][a-z]", written):  # "orderStatus", but not "McDonald"
        yield " ".join(_HUMP.findall(written))


def _numbered(name: Token, number: Token) -> Iterator[str]:
    """ "War Two", "War 2" and "War II" are one name."""
    if name.kind != "word" or not number.spaced or name.key in stopwords():
        return
    if number.key in _SMALL:
        yield f"{name.text} {_ROMAN[_SMALL[number.key] - 1]}"
        if name.text.istitle():
            yield f"{name.text} {_SPELLED[_SMALL[number.key]].title()}"
    elif number.text != "I" or name.text.istitle():
        yield f"{name.text} {_SPELLED[_ROMAN.index(number.text) + 1].title()}"


def _short_date(first: str, second: str, mark: str) -> Iterator[str]:
    """2024-03 and 03/2024 are months, and 14/03 is a day."""
    if not (first.isdecimal() and second.isdecimal()):
        return
    if len(first) == 4 and len(second) == 2 and int(second) != (int(first) + 1) % 100:
        yield from _date("", second, first)
    elif mark == "/" and len(first) <= 2 and len(second) == 4:
        yield from _date("", first, second)
    elif mark == "/" and len(first) <= 2 and len(second) <= 2 and len(first + second) > 2:
        yield from (*_date(first, second, ""), *_date(second, first, ""))


def _date(day: str, month: str, year: str) -> Iterator[str]:
    if 1 <= int(month) <= 12 and 1 <= int(day or 1) <= 31:
        yield f"{day} {MONTH_NAMES[int(month) - 1].title()} {year}"
