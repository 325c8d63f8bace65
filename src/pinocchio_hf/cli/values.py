"""A field's value as JSON, as text, and as a spreadsheet's cell."""

import json
import re
from typing import Any

from .terminal import printable

_FORMULA = re.compile(r"[\t\r]|\s*+[=+\-@]")
_NUMBER = re.compile(r"\s*+[-+][\d.,]++([eE][-+]?\d+)?%?")
# Line and page breaks, and the marks that set a text's direction, are part of the text.
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff]")


def to_json(value: Any) -> str:
    try:
        return printable(json.dumps(value, ensure_ascii=False, allow_nan=False, default=str))
    except ValueError:  # JSON has no NaN or infinity.
        return to_json(json.loads(json.dumps(value, default=str), parse_constant=lambda _: None))


def as_text(value: Any) -> str | None:
    if isinstance(value, dict | list | bool):
        return to_json(value)
    return None if is_missing(value) else str(value)


def is_missing(value: Any) -> bool:
    """pandas writes a missing value as NaN."""
    return value is None or (isinstance(value, float) and value != value)


def cell(value: Any) -> str:
    text = _NOT_TEXT.sub(lambda found: printable(found[0]), as_text(value) or "")
    # A spreadsheet runs what looks like a formula, unless an apostrophe leads it.
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
