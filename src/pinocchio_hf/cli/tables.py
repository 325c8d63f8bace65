"""Records from the text of a table, each with its line number."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

#: A line number and the record there, or what is wrong with it.
Record = tuple[int, dict[str, Any] | str]
_HEADER_WITHIN = 20


def find_column(names: Iterable[str], wanted: str) -> str | None:
    """`Article Text` serves for `article_text`, unless a column has the very name."""
    matches = [name for name in names if _loose(name) == _loose(wanted)]
    return wanted if wanted in matches else next(iter(matches), None)


def field_of(record: dict[str, Any], name: str) -> Any:
    found = find_column(record, name)
    return None if found is None else record[found]


def json_records(text: str) -> Iterator[Record]:
    """JSON Lines, or one array, whose items are numbered in place of lines."""
    if re.match(r"\s*\[\s*\{", text):
        yield from enumerate(map(_as_record, json.loads(text)), 1)
        return
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                yield number, _as_record(json.loads(line))
            except (ValueError, RecursionError) as error:
                yield number, f"not one JSON object on a line: {getattr(error, 'msg', error)}"


def csv_records(text: str, columns: Sequence[str], usual_separator: str) -> Iterator[Record]:
    separator, header_line, header = _find_header(text, columns, usual_separator)
    if repeated := [name for name, count in Counter(header).items() if name and count > 1]:
        raise ValueError(f"two columns are named {repeated[0]!r}")
    for line, cells in _cells(text, separator):
        if line <= header_line:
            continue
        if isinstance(cells, str):
            yield line, cells
        elif any(cell.strip() for cell in cells[len(header) :]):
            yield line, f"more cells than the header has: quote any text with {separator!r} in it"
        elif any(cell.strip() for cell in cells):
            pairs = enumerate(zip(header, cells + [""] * len(header), strict=False), 1)
            yield line, {name or f"column_{n}": cell for n, (name, cell) in pairs if name or cell}


def _find_header(text: str, columns: Sequence[str], usual: str) -> tuple[str, int, list[str]]:
    """The separator and early row that name most of `columns`, then most columns of any name."""
    candidates = [
        (separator, line, [cell.strip() for cell in cells])
        for separator in dict.fromkeys(usual + ",;\t|")
        for line, cells in islice(_cells(text, separator), _HEADER_WITHIN)
        if isinstance(cells, list)
    ]

    def fit(candidate: tuple[str, int, list[str]]) -> tuple[int, int]:
        names = candidate[2]
        found = sum(find_column(names, column) is not None for column in columns)
        # With no column to go by, running text would win: it has the most commas.
        return found, sum(map(bool, names)) if found or candidate[1] == 1 else 0

    return max(candidates, key=fit, default=(usual, 0, []))


def _cells(text: str, separator: str) -> Iterator[tuple[int, list[str] | str]]:
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            yield line, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            yield line, f"broken quotes on lines {line} to {reader.line_num}: {error}"


def _as_record(value: Any) -> dict[str, Any] | str:
    return value if isinstance(value, dict) else "not a JSON object"


def _loose(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", name).strip().casefold()
