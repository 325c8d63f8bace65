"""A table's records, and its columns by a loosely matched name."""

import re
from collections.abc import Iterable
from typing import Any

#: A line number and the record there, or what is wrong with it.
Record = tuple[int, dict[str, Any] | str]


def find_column(names: Iterable[str], wanted: str) -> str | None:
    """`Article Text` serves for `article_text`, unless a column has the very name."""
    matches = [name for name in names if _loose(name) == _loose(wanted)]
    return wanted if wanted in matches else next(iter(matches), None)


def field_of(record: dict[str, Any], name: str) -> Any:
    found = find_column(record, name)
    return None if found is None else record[found]


def _loose(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", name).strip().casefold()
