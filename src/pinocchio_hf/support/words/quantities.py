"""Reading numbers together with their units."""

from collections.abc import Container, Iterator
from decimal import Decimal
from typing import NamedTuple

from ...text.lexicon import stopwords, word_set
from .numerals import NUMBER_WORDS, Numeral, read_numeral
from .signs import has_minus
from .tokens import Token, at, following
from .units import LEADING_UNITS, SHORT_SCALES, UNIT_WORDS, UNITS

# In place of a unit: "5 people", "rose to 5", "5th", "5pm", "the 1950s".
COUNT, BARE, ORDINAL, TIME, PLURAL = "count", "bare", "ordinal", "time", "plural"
# These may come between a number and its unit: "five more years".
FILLERS = word_set(
    """more further extra additional consecutive successive straight full whole long business
    working calendar"""
)
_CLOCK = word_set("am pm o'clock")

Reading = tuple[Decimal, str]


class Quantity(NamedTuple):
    first: int
    stop: int
    numeral: Numeral
    readings: list[Reading]  # "5m" is five million or five metres
    currency: str


def find_quantities(tokens: list[Token], taken: Container[int] = ()) -> Iterator[Quantity]:
    stop = 0
    for i, token in enumerate(tokens):
        if i < stop or (token.kind != "number" and token.key not in NUMBER_WORDS) or i in taken:
            continue
        if numeral := read_numeral(tokens, i):
            quantity = _with_unit(tokens, i, numeral)
            stop = quantity.stop
            yield quantity


def leading_currency(tokens: list[Token], i: int) -> str:
    """The currency that token `i` names for a number after it, unless it ends one ("5€ 10")."""
    key = at(tokens, i).key
    trails = at(tokens, i - 1).kind == "number" and not at(tokens, i).gap
    return UNITS[key,][0] if key in LEADING_UNITS and not trails else ""


def read_unit(tokens: list[Token], i: int) -> tuple[list[str], int]:
    """The units that the words from `i` on may mean, and the token after those words."""
    first = i + 1 if following(tokens, i) in FILLERS else i
    words: tuple[str, ...] = ()
    found: tuple[list[str], int] = ([], i)
    for j in range(first, first + 3):
        token = at(tokens, j)
        if token.key not in UNIT_WORDS or not (token.joined or token.gap == "/"):
            break
        if token.key in LEADING_UNITS and token.kind == "symbol" and _leads(tokens, j):
            break
        words += (token.key,)
        if words in UNITS:
            found = UNITS[words], j + 1
    return found


def _leads(tokens: list[Token], i: int) -> bool:
    """Whether a sign belongs to the next number, as in "in 2015 £5m was spent"."""
    return bool(tokens[i].gap) and at(tokens, i + 1).kind == "number" and tokens[i + 1].spaced


def _with_unit(tokens: list[Token], i: int, numeral: Numeral) -> Quantity:
    value, stop, ordinal = numeral
    token, after = tokens[i], at(tokens, stop)
    currency = leading_currency(tokens, i - 1) if token.spaced else ""
    if has_minus(tokens, i - bool(currency)):
        value = -value
    scale = SHORT_SCALES.get(following(tokens, stop), 0) if token.kind == "number" else 0
    if currency:
        readings = [(value * (scale or 1), unit) for unit in UNITS[tokens[i - 1].key,]]
        return Quantity(i - 1, stop + bool(scale), numeral, readings, currency)
    if ordinal:
        return Quantity(i, stop, numeral, [(value, ORDINAL)], "")
    if after.key == "s" and after.gap in ("", "'", "’"):
        possessive = [(value, BARE)] if after.gap else []
        return Quantity(i, stop + 1, numeral, [(value, PLURAL), *possessive], "")
    if token.kind == "word" and _repeats(tokens, stop, numeral.value):
        # "Sixty (60) days" is read as if the bracket were not there.
        rest = tokens[stop + 1 : stop + 5]
        units, n = read_unit([rest[0]._replace(gap=" "), *rest[1:]], 0)
        return Quantity(i, stop + 1 + n, numeral, [(value, u) for u in units or [COUNT]], "")
    units, end = read_unit(tokens, stop)
    if ":" in token.key or _CLOCK.intersection(units):
        half = units[0] if _CLOCK.intersection(units) else ""
        readings = [(time, TIME) for time in _times(numeral.value, half, token.key)]
        return Quantity(i, end if half else stop, numeral, readings, "")
    readings = [(value, unit) for unit in units]
    if scale:
        units, end = read_unit(tokens, stop + 1)
        readings += [(value * scale, unit) for unit in units or [COUNT]]
    elif not units and _states_age(tokens, i):
        readings = [(value, "age")]
    elif not units:
        counts = after.kind == "word" and after.joined and after.key not in stopwords()
        readings = [(value, COUNT if counts else BARE)]
    return Quantity(i, end, numeral, readings, "")


def _repeats(tokens: list[Token], i: int, value: Decimal) -> bool:
    """Whether token `i` is this value in brackets, with a word after it."""
    token, closed = at(tokens, i), at(tokens, i + 1).gap in (") ", ")-")
    return token.gap == " (" and closed and token.key.replace(",", "") == str(value)


def _states_age(tokens: list[Token], i: int) -> bool:
    before = at(tokens, i - 1).key
    return before in ("age", "aged") or (before == "of" and at(tokens, i - 2).key == "age")


def _times(value: Decimal, half: str, written: str) -> list[Decimal]:
    """What a clock reading may be on the 24-hour clock."""
    if value >= 13 or (written.startswith("0") and half != "pm"):
        return [value]
    morning = value % 12
    return {"am": [morning], "pm": [morning + 12]}.get(half, [morning, morning + 12])
