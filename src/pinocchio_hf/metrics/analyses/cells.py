"""Numbers and labels, as raters and spreadsheets write them."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from numbers import Real
from typing import Any

from ...text.lexicon import word_set

_MISSING = word_set("na n/a n.a. #n/a <na> nan null none - -- – — ? .") | {""}
_ANSWERS = {"yes": 1.0, "y": 1.0, "true": 1.0, "no": 0.0, "n": 0.0, "false": 0.0}
_NUMBER = re.compile(r"([-+]?(?:\d++[.,]?\d*+|[.,]\d++)(?:e[-+]?\d{1,3})?) ?(%?)")
_THOUSANDS_OR_DECIMALS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def number(cell: Any, yes_or_no: bool = True) -> float | None:
    """None if the cell is empty, or says that there is no value."""
    text = _spelling(cell).lower().replace("−", "-")
    if text in _MISSING:
        return None
    if yes_or_no and text in _ANSWERS:
        return _ANSWERS[text]
    found = _NUMBER.fullmatch(text)
    if not found or not math.isfinite(value := float(found[1].replace(",", "."))):
        raise ValueError(f"{str(cell)[:40]!r} is not a number: leave a missing one empty")
    if _THOUSANDS_OR_DECIMALS.fullmatch(found[1]):
        raise ValueError(f"the comma in {cell!r} is ambiguous: write decimals with a point")
    return value / 100 if found[2] else value


def label_key(cell: Any) -> str:
    """The same for "BART" and " bart.", and for 7, 7.0 and "7". Empty if there is no label."""
    return re.sub(r"^(\d+)\.0+$", r"\1", _spelling(cell).casefold().rstrip("."))


def usual_spellings(cells: Iterable[Any]) -> dict[str, str]:
    """The commonest spelling of each label, by its key, in the order that they first appear."""
    seen: dict[str, Counter[str]] = {}
    for cell in cells:
        seen.setdefault(label_key(cell), Counter())[_spelling(cell)] += 1
    return {key: spellings.most_common(1)[0][0] for key, spellings in seen.items()}


def _spelling(cell: Any) -> str:
    if cell is None or (isinstance(cell, Real) and cell != cell):
        return ""
    text = " ".join(unicodedata.normalize("NFKC", str(cell)).split())
    return "".join(filter(str.isprintable, text))
