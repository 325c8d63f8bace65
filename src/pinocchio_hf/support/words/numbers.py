"""The rule for numbers: the source has the same value with the same unit."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import pairwise

from ...text.lexicon import word_set
from ...text.prefixes import Prefixes
from .counts import Counts, is_small_count
from .dates import MONTHS, Date
from .fields import Fields
from .numerals import CARDINALS, NUMBER_WORDS, significant
from .quantities import (
    BARE,
    COUNT,
    FILLERS,
    ORDINAL,
    PLURAL,
    TIME,
    Quantity,
    Reading,
    find_quantities,
    read_unit,
)
from .rounding import Sizes, before_rounding_up, exact_range, marker, share_range
from .shorthand import conversions, has_measure, other_readings, spoken_readings
from .signs import said_negative
from .tokens import Token, at, following
from .units import MULTIPLES, SHORT_SCALES, UNIT_WORDS
from .violation import Violation

VAGUE = {"dozens": 12, "hundreds": 100, "thousands": 10**3, "millions": 10**6, "billions": 10**9}
_IMPLIED = {"both": 2, "pair": 2, "couple": 2, "twice": 2, "duo": 2, "twins": 2, "trio": 3}
_RANK_LABELS = word_set("rank position pos place")
_BEFORE_RANK = word_set("the his her its their my our your")
# Words after a number that leave its value or unit undecided.
CONTINUATIONS = frozenset(
    (*NUMBER_WORDS, *UNIT_WORDS, *SHORT_SCALES, *FILLERS, *MONTHS, "and", "half", "s")
)
_CONTINUATIONS, _UNIT_WORDS = Prefixes(CONTINUATIONS), Prefixes(UNIT_WORDS)
_NEVER_ROUNDED = (ORDINAL, TIME, PLURAL, "age")
_CONVERTED = {unit for large, _, small in MULTIPLES for unit in (large, small)}
_PARTS = {"thirds": 3, "quarters": 4, "fifths": 5}
_STOPS = frozenset(".,;:!?)")


class Numbers:
    def __init__(self, documents: Iterable[tuple[str, list[Token], list[Date]]]) -> None:
        self._units: dict[Decimal, set[str]] = defaultdict(set)
        self._pairs: set[frozenset[Decimal]] = set()
        self._vague: set[str] = set()
        self._counts = Counts()
        self._ranks: set[tuple[str, Decimal]] = set()  # "day 2" is "the second day"
        digits: dict[str, set[str]] = defaultdict(set)
        self._exact: dict[str, list[Decimal]] = defaultdict(list)  # what may be rounded, by unit
        for text, tokens, dates in documents:
            self._index(text, tokens, dates)
            digits[""].update(significant(part) for d in dates for part in (d.day, d.year) if part)
        for value, unit in [
            (value, unit) for value, units in self._units.items() for unit in units & _CONVERTED
        ]:
            self._add(conversions(value, unit))
        for value, units in self._units.items():
            forms = {significant(value)}
            if TIME in units:
                forms |= {significant(value % 12), significant(value % 12 + 12)}
            elif abs(value) < 1200 and value % 6 == 0:
                forms.add(significant(value / 12))  # "five dozen"
            for unit in ("", *units):
                digits[unit] |= forms
            if units & {COUNT, BARE, "£", "$", "€"} and not 1900 <= value <= 2100:
                self._vague.update(w for w, size in VAGUE.items() if 2 * size <= value < 100 * size)
        self._sizes = {unit: Sizes(values) for unit, values in self._exact.items()}
        self._large = Prefixes(significant(value) for value in self._units if abs(value) >= 1000)
        self._digits = dict(digits)
        self._digit_prefixes = {unit: Prefixes(forms) for unit, forms in digits.items()}

    def _index(self, text: str, tokens: list[Token], dates: list[Date]) -> None:
        days = {i for date in dates for i in date.day_tokens}
        quantities = list(find_quantities(tokens, days))
        fields, measured = Fields(text), None
        self._counts.index(text, tokens, quantities)
        for quantity in quantities:
            readings = fields.readings(tokens, quantity)
            self._add(readings)
            self._add(other_readings(text, tokens, quantity, measured))
            if has_measure(quantity):
                measured = quantity
            elif not quantity.numeral.ordinal and tokens[quantity.first].gap in (" ", ": ", "="):
                self._ranks.add((at(tokens, quantity.first - 1).key, quantity.numeral.value))
            written = tokens[quantity.first].key
            is_year = len(written) == 4 and "1900" <= written <= "2100"
            for value, unit in readings:
                if unit not in _NEVER_ROUNDED and not (is_year and unit in (BARE, COUNT)):
                    self._exact[COUNT if unit == BARE else unit].append(value)
        for left, right in pairwise(quantities):
            if right.first - left.stop <= 2:
                self._index_range(tokens, left, right)
                self._add(spoken_readings(tokens, left, right))
        for i, token in enumerate(tokens):
            if token.key in VAGUE:
                self._vague.add(token.key)
            elif token.key in _IMPLIED:
                self._add([(Decimal(_IMPLIED[token.key]), COUNT)])
            elif token.key in ("a", "an"):
                self._add((Decimal(1), unit) for unit in read_unit(tokens, i + 1)[0])

    def _index_range(self, tokens: list[Token], left: Quantity, right: Quantity) -> None:
        """In "5 to 10 million euros" the first number shares the scale and unit of the second."""
        between = [token.key for token in tokens[left.stop : right.first]]
        if len(between) <= 2 and all(":" in tokens[q.first].gap for q in (left, right)):
            # "home: 2; away: 3" is a score, and "min: 5; max: 9" a range.
            self._pairs.add(frozenset((left.numeral.value, right.numeral.value)))
        if not (_is_pair(tokens, left, right) or between in (["to"], ["and"], ["or"])):
            return
        low, high = left.numeral.value, right.numeral.value
        self._pairs.add(frozenset((low, high)))
        if left.stop == left.numeral.stop and left.readings[0][1] != ORDINAL:
            written = tokens[right.first + bool(right.currency)].key.replace(",", "")
            base = Decimal(written) if written.replace(".", "").isdecimal() else high
            for value, unit in right.readings:
                scale = value / base if base and unit != TIME and low < base else 1
                self._add([(low * scale, left.currency or unit)])
        if left.currency:
            self._add((value, left.currency) for value, unit in right.readings if unit != ORDINAL)
        if 1900 <= low <= 2100 and not between:  # The season 2015-16 is also 2015-2016.
            for year in (high % 100, low - low % 100 + high % 100):
                self._pairs.add(frozenset((low, year)))
                self._add([(year, BARE)])

    def _add(self, readings: Iterable[Reading]) -> None:
        for value, unit in readings:
            self._units[value].add(unit)
            if unit == PLURAL:  # "the 1990s" are "the 90s", and "under-18s" are under 18.
                self._units[value % 100 if value > 1900 else value] |= {PLURAL, BARE}

    def violations(
        self, text: str, tokens: list[Token], quantities: list[Quantity], tail: Token | None
    ) -> Iterator[Violation]:
        """`tail` is what is written so far of the next token, or None in a finished text."""
        for quantity in quantities:
            if not _is_claim(tokens, quantity):
                continue
            if tail is not None and is_open(tokens, quantity, tail):
                supported = self._may_grow(text, tokens, quantity)
            else:
                supported = self._supports(text, tokens, quantity, tail is None)
            if not supported:
                yield _violation(tokens, quantity, quantity)
        for left, right in pairwise(quantities):
            pair = frozenset((left.numeral.value, right.numeral.value))
            undecided = tail is not None and is_open(tokens, right, tail)
            if _is_pair(tokens, left, right) and pair not in self._pairs and not undecided:
                yield _violation(tokens, left, right)
        for token in tokens:
            if token.key in VAGUE and token.key not in self._vague:
                yield Violation(token.start, token.end, "number")

    def _supports(self, text: str, tokens: list[Token], quantity: Quantity, finished: bool) -> bool:
        if any(map(self._has, quantity.readings)):
            return True
        if self._counts.allows(text, tokens, quantity, finished):
            return True
        if quantity.numeral.ordinal and self._has_rank(tokens, quantity, finished):
            return True
        number = tokens[quantity.first + bool(quantity.currency)]
        start, end = tokens[quantity.first].start, tokens[quantity.stop - 1].end
        mark, written = marker(text, number.start), number.key.replace(",", "")
        if (share := _percentage(text, tokens, quantity)) and "%" in self._sizes:
            # "A third" is 33%, and "nearly a third" is 31% too.
            low, high = share_range(share, mark)
            if self._sizes["%"].has_between(low, high):
                return True
        for value, unit in quantity.readings:
            signs = [-1 if value < 0 else 1]
            if value > 0 and said_negative(text, start, end, unit, finished):
                signs.append(-1)
            sizes = None if unit in _NEVER_ROUNDED else exact_range(value, written, mark)
            exact = self._sizes.get(COUNT if unit == BARE else unit)
            for sign in signs:
                if self._has((sign * abs(value), unit)):
                    return True
                if sizes and exact and exact.has_between(*sorted(sign * size for size in sizes)):
                    return True
        return False

    def _has_rank(self, tokens: list[Token], quantity: Quantity, finished: bool) -> bool:
        """ "Minute: 89" gives "the 89th minute", and "Rank: 2" gives "came second"."""
        value, after = quantity.numeral.value, following(tokens, quantity.stop)
        if not finished and quantity.stop == len(tokens):
            return value in self._units or value == 3  # "third party"
        return any((word, value) in self._ranks for word in (*after.split(), *_RANK_LABELS))

    def _has(self, reading: Reading) -> bool:
        value, unit = reading
        units = self._units.get(value, set())
        if unit == BARE:
            return bool(units - {ORDINAL})
        if unit == COUNT:
            return COUNT in units or BARE in units
        return unit in units or (unit == "age" and BARE in units)

    def _may_grow(self, text: str, tokens: list[Token], quantity: Quantity) -> bool:
        first = tokens[quantity.first + bool(quantity.currency)]
        if (
            is_small_count(tokens, quantity)
            or marker(text, first.start)
            or self._may_be_rounded(first.key)
        ):
            return True
        if first.kind != "number":
            # The first word of "twenty-five" gives the first digit; "two dozen" is indexed as 2.
            return self.may_begin(str(CARDINALS.get(first.key, 0)), quantity.currency)
        digits = significant(first.key)
        if following(tokens, quantity.first + bool(quantity.currency) + 1) in ("", "and"):
            return self.may_begin(digits, quantity.currency)
        return digits in self._digits.get(quantity.currency, ()) or not digits

    def may_begin(self, digits: str, currency: str = "") -> bool:
        """Whether some supported number starts with these digits, at any scale."""
        known = self._digit_prefixes.get(currency)
        return known is not None and (
            known.has(significant(digits)) or self._may_be_rounded(digits)
        )

    def _may_be_rounded(self, written: str) -> bool:
        """Whether these digits may go on as "5.4 million" or "10.0 million" do."""
        digits = significant(written)
        beginnings = before_rounding_up(digits) if digits else []
        return any(map(self._large.has, [digits, *beginnings] if "." in written else beginnings))


def is_open(tokens: list[Token], quantity: Quantity, tail: Token) -> bool:
    """Whether words still to come may change what a quantity means."""
    if tail.gap.strip() in _STOPS and tokens[-1].key not in MONTHS:
        return False
    words = _UNIT_WORDS if quantity.stop > quantity.numeral.stop else _CONTINUATIONS
    rest = tokens[quantity.stop : quantity.stop + 5]
    if len(rest) > 4 or any(token.key not in words for token in rest):
        return False
    return not tail.key[:1].isalpha() or words.has(tail.key)


def _is_claim(tokens: list[Token], quantity: Quantity) -> bool:
    """False for "one of them", "at first", "a second later" and the numbers of a list."""
    token, before = tokens[quantity.first], at(tokens, quantity.first - 1)
    if quantity.stop - quantity.first > 1:
        return True
    if token.key in ("first", "second"):
        return token.spaced and (before.key in _BEFORE_RANK or before.text.endswith(("'s", "’s")))
    after = following(tokens, quantity.stop)
    if token.key == "third" and after in ("party", "parties"):
        return False
    return token.key != "one"


def _percentage(text: str, tokens: list[Token], quantity: Quantity) -> Decimal | None:
    """Of a fraction in words: "a tenth", "two-thirds"."""
    value, unit = quantity.readings[0]
    start = tokens[quantity.first].start
    if unit == ORDINAL and value > 2 and text[max(0, start - 2) : start].lower() == "a ":
        return 100 / value
    return 100 * value / _PARTS[unit] if unit in _PARTS else None


def _is_pair(tokens: list[Token], left: Quantity, right: Quantity) -> bool:
    """A score, a range or a fraction: 3-0, 2015/16."""
    second = tokens[right.first]
    return (
        left.stop == right.first
        and tokens[left.stop - 1].kind == second.kind == "number"
        and (second.hyphenated or second.gap == "/")
    )


def _violation(tokens: list[Token], first: Quantity, last: Quantity) -> Violation:
    return Violation(tokens[first.first].start, tokens[last.stop - 1].end, "number")
