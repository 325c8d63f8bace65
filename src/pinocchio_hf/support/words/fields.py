"""Units and scales that a source gives once, in a column's name or above a table."""

import re
from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

from .quantities import BARE, COUNT, Quantity, Reading
from .tokens import Token
from .units import CURRENCIES, SCALES, SHORT_SCALES, UNITS

_MONEY_WORDS = sorted(w[0] for w, units in UNITS.items() if len(w) == 1 and units[0] in CURRENCIES)
_MONEY = rf"[£$€¥₹]|(?<![a-z])(?:{'|'.join(filter(str.isalpha, _MONEY_WORDS))})"
_LONG = "thousand|million|billion"
_DECLARED = re.compile(
    rf"""(?:\bin\ |\(|^)(?:(?!the\ )[^\s\d]{{1,3}}\ )?(?P<long>{_LONG})s?\b
        (?=\ *(?:[),.;:|]|\Z|except|unless)|\ (?:of\ )?(?:\S+\ )?(?:{_MONEY}|units|shares))
    | (?<!\d)(?<!\d\ )(?:{_MONEY})[\ _]?(?P<short>{_LONG}|['’]?000|mm|mn|bn|[kmb])s?(?!,?\d|[a-z])
    | (?:\(|\bin\ )(?P<zeros>['’]?000)s?(?![\w,])
    | (?<![a-z\d])(?<!\d\ )(?P<before>[km])[\ _]?(?:usd|eur|gbp|[£$€])(?!\ ?\d|[a-z])
    | _(?P<key>{_LONG})s?\b""",
    re.VERBOSE | re.IGNORECASE,
)
# One of these is in every declaration, and is much quicker to look for.
_HINT = re.compile(r"thousand|illion|000(?<![\d,]000)|usd|eur|gbp|jpy|rmb|cny|inr|chf|[£$€¥₹]")
_SCALES = SCALES | SHORT_SCALES | {"000": 1000, "mm": 10**6}
_FIELD_END = re.compile(r"[;|{]|[:=]\S*")
_LABEL_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[£$€¥₹%°]")
_BRACKETED = re.compile(r" ?\(([^()\d]{1,20})\)")
_UNIT_FIELD = re.compile(r"""\b(?:units?|uom)["']?[:=] *["']?([^;,\n"']{1,20})""", re.IGNORECASE)
_CELL_END = re.compile(r"\)? *(?:[;|\t\n]|\Z)| {2}|\)? +[(£$€−-]*\d")
_OWN_CELL = re.compile(r"[^;:]{0,20}: *[-−(£$€]*\d[\d,.]*\)? *(?:;|$)")
_CELL_START = re.compile(r"(?:^|[|\t\d)] ?|  )[(−-]?\Z")
_CURRENCY = re.compile(rf"[£$€¥₹]|\b(?:{'|'.join(filter(str.isalpha, _MONEY_WORDS))})\b")
# In a label these say when or how often, and not in what unit: "This year", "Price per month".
_PERIOD = re.compile(
    r"(?:\bper[ _]|/(?<!km/))[a-z]+|(?<![a-z])(?:year|month|week|day)(?![a-z])", re.I
)
_EACH = re.compile(r"\b(?:per|each|eps|price)\b", re.IGNORECASE)
_REACH = 100  # characters


class _Declared(NamedTuple):
    start: int
    scale: int
    units: tuple[str, ...]


class Fields:
    """Reads the quantities of one source, which must be given in order."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._currencies = _currencies(text)
        self._declared = self._declarations()
        self._starts = [declared.start for declared in self._declared]
        self._tabled: set[_Declared] = set()  # those whose table has begun
        self._has_unit_fields = _UNIT_FIELD.search(text) is not None

    def _declarations(self) -> list[_Declared]:
        """Those that stand above a table. One in a cell's own label governs only that cell."""
        declared, offset = [], 0
        for line in self._text.split("\n"):
            for found in _DECLARED.finditer(line) if _HINT.search(line.lower()) else ():
                if not _OWN_CELL.match(line, found.end()):
                    near = line[max(0, found.start() - 12) : found.end() + 24]
                    declared.append(
                        _Declared(offset + found.start(), _scale(found), _currencies(near))
                    )
            offset += len(line) + 1
        return declared

    def readings(self, tokens: list[Token], quantity: Quantity) -> list[Reading]:
        """What a quantity means where it stands."""
        text, plain = self._text, quantity.readings
        number = tokens[quantity.first + bool(quantity.currency)]
        value, unit = plain[0]
        unscaled = tokens[quantity.stop - 1] is number and number.kind == "number"
        if not (unit in (BARE, COUNT) or (quantity.currency and unscaled)):
            return plain
        start, end = tokens[quantity.first].start, tokens[quantity.stop - 1].end
        before = text[max(0, start - _REACH) : start].rpartition("\n")[2]
        label = _label(before)
        scale, units = _read_label(label)
        if quantity.currency:
            units = tuple(unit for _, unit in plain)
        units = units or self._units_beside(before if label else "", end)
        is_year = len(number.key) == 4 and 1900 <= value <= 2100 and not quantity.currency
        if unit == COUNT or (is_year and not units):
            return [*plain, *((value * (scale or 1), u) for u in units)]
        ends_cell = _CELL_END.match(text, end) is not None
        in_cell = bool(label) or (ends_cell and _CELL_START.search(before[-4:]) is not None)
        kept = [] if quantity.currency else plain
        may_be_scaled = unscaled and not scale and CURRENCIES.issuperset(units)
        if may_be_scaled and (declared := self._governing(start, ends_cell, in_cell)):
            scale, units = declared.scale, units or declared.units
            # A price per share is never in millions, and a footnote may not reach this far.
            if _EACH.search(before) or declared.start > start:
                kept = plain + [(value, u) for u in units or self._currencies]
        if scale and unscaled:
            units = units or self._currencies or tuple(CURRENCIES)
            return [*kept, *((value * scale, u) for u in (*units, BARE))]
        return [*plain, *((value, u) for u in units or self._currencies * in_cell)]

    def _units_beside(self, record: str, end: int) -> tuple[str, ...]:
        """From "9 (kg)", or from a field "unit: kg" of the record that begins as given."""
        if bracketed := _BRACKETED.match(self._text, end):
            return tuple(UNITS.get(tuple(bracketed[1].lower().split()), ()))
        if not (record and self._has_unit_fields):
            return ()
        record += self._text[end : end + _REACH].partition("\n")[0]
        return tuple(unit for name in _UNIT_FIELD.findall(record) for unit in _read_label(name)[1])

    def _governing(self, start: int, ends_cell: bool, in_cell: bool) -> _Declared | None:
        """A declaration governs cells, and prose too until its table begins."""
        if not self._declared:
            return None
        declared = self._declared[max(0, bisect_right(self._starts, start) - 1)]
        if declared.start > start:
            return declared if in_cell else None
        if in_cell:
            self._tabled.add(declared)
        return declared if in_cell or ends_cell or declared not in self._tabled else None


def _label(before: str) -> str:
    """The name of the field whose value follows."""
    before = before.rstrip(" \"'-−(")
    if not before.endswith((":", "=")):
        return ""
    return _FIELD_END.split(before[:-1])[-1]


@lru_cache(maxsize=4096)
def _read_label(label: str) -> tuple[int, tuple[str, ...]]:
    """The scale, or 0, and the units in "Revenue ($m)", "weight_kg" or "timeoutMs"."""
    declared = _DECLARED.search(label)
    if declared:
        return _scale(declared), _currencies(label.replace("_", " ") + " " + declared[0][1:])
    words = [
        word.lower() for word in _LABEL_WORD.findall(re.sub(r"['’]s\b", "", _PERIOD.sub("", label)))
    ]
    units: list[str] = []
    for i in range(len(words)):
        for n in (3, 2, 1):
            units += UNITS.get(tuple(words[i : i + n]), ())
    if "°" in words:  # "° C" is not Fahrenheit too.
        units = UNITS.get(tuple(words[-1:]), units)
    if words[1:] and words[-1] == "s":
        units = [*units, "second"]
    return 0, tuple(dict.fromkeys(units))


def _scale(declared: re.Match[str]) -> int:
    return _SCALES[declared[declared.lastgroup or 0].lower().lstrip("'’")]


def _currencies(text: str) -> tuple[str, ...]:
    return tuple({UNITS[word,][0] for word in set(_CURRENCY.findall(text.lower()))})
