"""Reading a number's value from digits or from words."""

from decimal import Decimal
from typing import NamedTuple

from .tokens import Token, at, following
from .units import ORDINAL_ENDINGS, SCALES

_VALUES = (*range(20), *range(20, 100, 10))
CARDINALS = dict(
    zip(
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
        "fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy "
        "eighty ninety".split(),
        _VALUES,
        strict=True,
    )
)
ORDINALS = dict(
    zip(
        "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
        "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth "
        "thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth".split(),
        _VALUES,
        strict=True,
    )
)
_SMALL = CARDINALS | ORDINALS
NUMBER_WORDS = frozenset((*_SMALL, *SCALES, "dozen"))


class Numeral(NamedTuple):
    value: Decimal
    stop: int  # the token after it
    ordinal: bool = False


def read_numeral(tokens: list[Token], i: int) -> Numeral | None:
    """The number that starts at token `i`. A time of day reads as hours.minutes."""
    token = at(tokens, i)
    if token.key == "dozen":
        return Numeral(_article_value(tokens, i) * 12, i + 1)
    if token.kind == "number":
        numeral = _read_digits(tokens, i)
    elif token.key in NUMBER_WORDS:
        numeral = _read_words(tokens, i)
    else:
        return None
    value, stop, ordinal = numeral
    if following(tokens, stop) == "dozen" and not ordinal and value < 100 and value * 2 % 1 == 0:
        return Numeral(value * 12, stop + 1)
    return numeral


def _article_value(tokens: list[Token], i: int) -> Decimal:
    """The number of the millions or dozens at `i`, in "a million" or "half a dozen"."""
    halved = (at(tokens, i - 2).key, at(tokens, i - 1).key) == ("half", "a")
    return Decimal("0.5" if halved else 1)


def _read_digits(tokens: list[Token], i: int) -> Numeral:
    token = tokens[i]
    digits = token.key.replace(",", "").replace(":", ".", 1).replace(":", "")
    value, after = Decimal(digits), at(tokens, i + 1)
    if not after.gap and after.key in ORDINAL_ENDINGS:
        return Numeral(value, i + 2, ordinal=True)
    value, i = _add_half(tokens, value, i + 1)
    while (word := following(tokens, i)) in SCALES and value < 10**15:
        value, i = value * SCALES[word], i + 1
    return Numeral(value, i)


def _read_words(tokens: list[Token], i: int) -> Numeral:
    total, group, word = Decimal(0), Decimal(0), tokens[i].key
    if word in SCALES:
        group = _article_value(tokens, i)
    room, ceiling = 100, 10**15  # What may still be added: "twenty" leaves room for "one".
    while True:
        if word in SCALES and group and SCALES[word] < ceiling:
            if SCALES[word] > 100:
                total, group, ceiling = total + group * SCALES[word], Decimal(0), SCALES[word]
            elif group < 100:
                group *= SCALES[word]
            else:
                break
            room = 100
        elif _SMALL.get(word, 100) < room and not (word == "second" and _is_duration(tokens, i)):
            group += _SMALL[word]
            if word in ORDINALS:
                return Numeral(total + group, i + 1, ordinal=True)
            room = 10 if _SMALL[word] >= 20 else 0
            group, after = _add_half(tokens, group, i + 1)
            i = after - 1
        elif not (word == "and" and room == 100 and following(tokens, i + 1) in _SMALL):
            break
        i += 1
        word = following(tokens, i)
    return Numeral(total + group, i)


def _is_duration(tokens: list[Token], i: int) -> bool:
    """ "A thirty second clip", as against "the thirty-second day"."""
    return at(tokens, i - 1).key in CARDINALS and tokens[i].spaced


def _add_half(tokens: list[Token], value: Decimal, i: int) -> tuple[Decimal, int]:
    words = enumerate(("and", "a", "half"))
    if at(tokens, i + 2).key == "half" and all(following(tokens, i + n) == w for n, w in words):
        return value + Decimal("0.5"), i + 3
    return value, i


def significant(number: Decimal | int | str) -> str:
    """The digits that stay the same at any scale: "12" for both 1.2 and 1,200,000."""
    written = number if isinstance(number, str) else f"{number:f}"
    return "".join(str(int(c)) for c in written if c.isdecimal()).strip("0")
