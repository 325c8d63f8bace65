"""Records from JSON or JSON Lines, each with its number."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from .tables import Record, find_column

# How JSON that is not an object a line begins: as an array of objects, or with a bracket left open.
_LAID_OUT = re.compile(r"\s*+(\[\s*\{|[\[{]([^\n]*[\[{])?[ \t]*\n)")
_SPACE = re.compile(r"\s*")


class NoRows(ValueError):
    """The text is one JSON value with none of the wanted columns, so it may be a document."""


def json_records(
    text: str, columns: Sequence[str], note: Callable[[str], None], or_document: bool = False
) -> Iterator[Record]:
    """Lines are numbered by their line, and the items of an array by their place."""
    try:
        values = _values(text)
    except (ValueError, RecursionError) as error:
        if _LAID_OUT.match(text):
            raise ValueError(f"not valid JSON: {error}") from error
        return _lines(text)
    if len(values) > 1:
        values = [item for value in values for item in (value if _is_rows(value) else [value])]
    elif _is_rows(values[0]) or values[0] == []:
        values = values[0]
    elif rows := _wrapped(values[0], columns, note):
        values = rows
    elif or_document and not _names(values[0], columns):
        raise NoRows
    return enumerate(map(_as_record, values), 1)


def _values(text: str) -> list[Any]:
    """One value, or several in a row as jq prints them. JSON Lines is left to `_lines`."""
    if not _LAID_OUT.match(text):
        return [json.loads(text)]
    decoder, values, at = json.JSONDecoder(), [], 0
    while (space := _SPACE.match(text, at)) and space.end() < len(text):
        value, at = decoder.raw_decode(text, space.end())
        values.append(value)
    return values


def _lines(text: str) -> Iterator[Record]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                yield number, _as_record(json.loads(line))
            except (ValueError, RecursionError) as error:
                yield number, f"not one JSON object on a line: {getattr(error, 'msg', error)}"


def _wrapped(value: Any, columns: Sequence[str], note: Callable[[str], None]) -> list[Any]:
    """The rows of `{"data": [...]}`. An object that has the columns is a row itself."""
    if not columns or _names(value, columns):
        return []
    found, pending = {}, [("", value)]
    for path, item in pending:
        if isinstance(item, dict):
            pending += [(f"{path}.{key}" if path else key, inner) for key, inner in item.items()]
        elif isinstance(item, list) and any(_names(each, columns) for each in item):
            found[path] = item
    if len(found) > 1:
        first, second, *_ = found
        raise ValueError(f"both {first!r} and {second!r} hold rows: save each to a file of its own")
    for path, rows in found.items():
        note(f"the rows are those of {path!r}, and nothing outside it is read")
        return rows
    return []


def _names(value: Any, columns: Sequence[str]) -> bool:
    return isinstance(value, dict) and all(find_column(value, column) for column in columns)


def _is_rows(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _as_record(value: Any) -> dict[str, Any] | str:
    return value if isinstance(value, dict) else "not a JSON object"
