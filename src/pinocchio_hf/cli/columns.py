"""A column of some rows, by a loosely matched name."""

from typing import Any

from .reading import Row, require_column
from .tables import field_of, find_column


def names(rows: list[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row.fields))


def first_present(rows: list[Row], *wanted: str) -> str | None:
    present = names(rows)
    return next((name for name in wanted if find_column(present, name)), None)


def cells(rows: list[Row], column: str) -> list[Any]:
    """Each file may spell the name its own way."""
    require_column(names(rows), column)
    return [field_of(row.fields, column) for row in rows]


def texts(rows: list[Row], column: str) -> list[str | None]:
    values = cells(rows, column)
    for row, value in zip(rows, values, strict=True):
        if not isinstance(value, str | None):
            raise ValueError(f"{row.where}: {column!r} holds {type(value).__name__}, not text")
    return values
