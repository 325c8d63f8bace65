"""Which exact figures a rounded one may stand for."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from decimal import Decimal

from .numerals import significant

_MARKED = re.compile(
    r"""(?:(?<!\bno\ )(?<!\bnot\ )\b(?:
        (?P<near>about|around|roughly|approximately|approx\.?|circa|some|close\ to|an\ estimated)
        | (?P<nearly>nearly|almost|just\ under|just\ below|just\ short\ of)
        | (?P<under>under|below|less\ than|fewer\ than)
        | (?P<over>over|above|more\ than|at\ least|upwards\ of|in\ excess\ of|exceed(?:s|ed|ing)?)
    )\ (?:a\ |half\ a\ )?|(?P<sign>[~≈]\ ?))[-−]?(?:[a-z]{0,3}[£$€¥₹]\ ?|[a-z]{3}\ )?\Z""",
    re.VERBOSE | re.IGNORECASE,
)
_REACH = 28  # characters
# However round a figure is, the exact one is within this share of it.
_NEAR, _BOUND = Decimal("0.1"), Decimal("0.25")

Range = tuple[Decimal, Decimal]


class Sizes:
    def __init__(self, values: Iterable[Decimal]) -> None:
        self._values = sorted(values)

    def has_between(self, low: Decimal, high: Decimal) -> bool:
        i = bisect_left(self._values, low)
        return i < len(self._values) and self._values[i] <= high


def marker(text: str, start: int) -> str:
    """How the figure at `start` is marked as rounded: "near", "nearly", "under", "over" or ""."""
    found = _MARKED.search(text, max(0, start - _REACH), start)
    return (found.lastgroup or "").replace("sign", "near") if found else ""


def exact_range(value: Decimal, written: str, mark: str) -> Range | None:
    """The sizes that a figure stands for, ends included. `written` is its digits or first word."""
    size, digits = abs(value), significant(value)
    if not digits:
        return None
    step = Decimal(10) ** (size.adjusted() - len(digits) + 1)
    if "." in written and (base := Decimal(written)):
        scale = size / base
        step = scale / 10 ** len(written.partition(".")[2])
        if not mark and scale >= 1000:  # "$4.2 million" shows how exact it is.
            return size - step / 2, size + step / 2
    elif len(digits) > 1 and digits.endswith("5"):
        step *= 5  # "About 250" is to the nearest fifty.
    near, bound = min(step / 2, size * _NEAR), min(step * Decimal("0.999"), size * _BOUND)
    return {
        "near": (size - near, size + near),
        "nearly": (size - min(bound, size * _NEAR), size),
        "under": (size - bound, size),
        "over": (size, size + bound),
    }.get(mark)


def share_range(percentage: Decimal, mark: str) -> Range:
    """The percentages that a fraction in words stands for."""
    room = percentage * _NEAR if mark else Decimal("0.5")
    below, above = mark != "over", mark not in ("nearly", "under")
    return percentage - room * below, percentage + room * above


def before_rounding_up(digits: str) -> list[str]:
    """How the figures begin that round up to these significant digits: 535 to 539 for 54."""
    lower = str(int(digits) - 1).lstrip("0") if 0 < len(digits) < 50 else ""
    return [f"{lower or 9}{digit}" for digit in "56789"]
