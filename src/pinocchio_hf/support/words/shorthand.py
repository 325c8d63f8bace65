"""What a figure in a source may mean beside its plain reading."""

import re
from collections.abc import Iterator
from decimal import Decimal

from ...text.lexicon import word_set
from .quantities import BARE, COUNT, ORDINAL, PLURAL, TIME, Quantity, Reading
from .tokens import Token, at
from .units import CURRENCIES, MULTIPLES, PERIODS, SHORTHAND, UNITS

_MEASURES = {unit for units in UNITS.values() for unit in units} - {"age"}
_BEFORE_HOUR = word_set("at by until till before after")
_MINUTES = {"half": 30, "quarter": 15}
_REACH = 160  # characters


def other_readings(
    text: str, tokens: list[Token], quantity: Quantity, earlier: Quantity | None
) -> Iterator[Reading]:
    """`earlier` is the last quantity before it that has a unit of measure."""
    value, unit = quantity.readings[0]
    number, before = tokens[quantity.first], at(tokens, quantity.first - 1)
    after = at(tokens, quantity.numeral.stop)
    if unit == TIME and number.key.count(":") == 2:  # A log's seconds may be left off.
        yield from (
            (round(time - time % Decimal("0.01"), 2), TIME) for time, _ in quantity.readings
        )
    if quantity.currency or unit in (TIME, ORDINAL):
        return
    is_word = after.gap and after.text in ("in", "m")  # "5 in all", and "5 m" are metres
    if after.key in SHORTHAND and after.spaced and not is_word and value < 1000:
        yield from ((value, short) for short in SHORTHAND[after.key])
    if after.text in ("F", "M") and value < 120:
        yield value, "age"
    if before.key in ("over", "under") and unit in (BARE, COUNT):
        yield value, PLURAL
    if unit != BARE:
        return
    if after.gap == "/" and after.key in PERIODS:
        yield value, PERIODS[after.key]
    if text.startswith(('"', "″"), number.end) and not re.search(
        '"[^"]*$', text[max(0, number.start - 12) : number.start]
    ):
        yield value, "inch"
    if before.key in _BEFORE_HOUR and value % 1 < Decimal("0.6"):
        yield from _clock(value)
    elif before.key in ("past", "to") and (part := at(tokens, quantity.first - 2).key) in _MINUTES:
        minutes = Decimal(_MINUTES[part]) / 100
        yield from _clock(
            value + minutes
            if before.key == "past"
            else (value + 10) % 12 + Decimal("1.6") - minutes
        )
    if earlier and _shares_unit(tokens, quantity, earlier):
        written = tokens[earlier.first + bool(earlier.currency)].key.replace(",", "")
        base = Decimal(written) if written.replace(".", "").isdecimal() else earlier.numeral.value
        for full, shared in earlier.readings:
            yield value, shared
            if base and value < 1000:  # "asking 85k, and the band ends at 90"
                yield value * abs(full) / base, shared


def has_measure(quantity: Quantity) -> bool:
    return quantity.readings[0][1] in _MEASURES


def _shares_unit(tokens: list[Token], quantity: Quantity, earlier: Quantity) -> bool:
    """As the 28 does in "25 days, rising to 28", and no year, age or part of a score."""
    number, before = tokens[quantity.first], at(tokens, quantity.first - 1)
    after = at(tokens, quantity.stop)
    if number.start - tokens[earlier.first].start > _REACH or number.key == "one":
        return False
    is_year = len(number.key) == 4 and "1900" <= number.key <= "2100"
    in_prose = (number.gap == " " and before.text.islower()) or (
        after.gap == " " and "-" not in number.gap
    )
    return in_prose and not is_year and not after.hyphenated


def spoken_readings(tokens: list[Token], left: Quantity, right: Quantity) -> Iterator[Reading]:
    """Speech says "six thirty" for 630, 6.30 and 6:30, and "ten past six" for 6:10."""
    first, second = left.numeral.value, right.numeral.value
    between = [token.key for token in tokens[left.stop : right.first]]
    spelled = tokens[left.first].kind == tokens[right.first].kind == "word"
    if between == ["past"] and first < 60:
        yield from _clock(second + first / 100)
    elif (
        spelled
        and not between
        and tokens[right.first].joined
        and first < 100
        and 10 <= second < 100
    ):
        if left.stop == left.numeral.stop:
            yield first * 100 + second, BARE
        yield first + second / 100, BARE if left.stop == left.numeral.stop else left.readings[0][1]
        if second < 60:
            yield from _clock(first + second / 100)


def _clock(time: Decimal) -> list[Reading]:
    """A time that does not say which half of the day it is in."""
    return [(time % 12, TIME), (time % 12 + 12, TIME)] if 1 <= time < 13 else []


def conversions(value: Decimal, unit: str) -> Iterator[Reading]:
    """The same amount in the next larger or smaller unit."""
    for large, factor, small in MULTIPLES:
        if unit == large:
            yield value * factor, small
        # "50 cents" does not say of which currency.
        elif (
            unit == small
            and value * 100 % factor == 0
            and (large not in CURRENCIES or large == "£")
        ):
            yield value / factor, large
