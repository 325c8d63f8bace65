"""Rows and their results as a Parquet file, in which input columns keep their types."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from .journal import Result
from .reading import Row
from .values import as_text

_REFUSALS = (pa.ArrowException, OSError, OverflowError, TypeError, ValueError, RecursionError)
_SURROGATE = re.compile(r"[\ud800-\udfff]")
# So that the files of two jobs can be joined, though one has no value in such a column.
_RESULT_TYPES = {
    "error": pa.string(),
    "reason": pa.string(),
    "supported": pa.bool_(),
    "score": pa.float64(),
    "unsupported": pa.list_(pa.string()),
}


def parquet_bytes(
    rows: list[Row], results: list[Result], renamed: dict[str, str], keys: Sequence[str]
) -> Any:
    """No value makes this fail: a column that Parquet cannot hold is stored as text."""
    runs = list(_runs(rows))
    columns = {new: _input_column(runs, name) for name, new in renamed.items()}
    for key in keys:
        columns[key] = _array([result.get(key) for result in results], _RESULT_TYPES.get(key))
    table = pa.table(list(columns.values()), names=_escaped(list(columns)))
    schemas = [run[0].stored[0].schema for run in runs if run[0].stored]
    alike = len(schemas) == len(runs) and all(a.equals(schemas[0], True) for a in schemas)
    if schemas and alike and all(name == new for name, new in renamed.items()):
        # pandas and datasets keep types of their own in the metadata, by column name.
        fields = [*schemas[0], *list(table.schema)[len(schemas[0]) :]]
        with suppress(*_REFUSALS):
            table = table.cast(pa.schema(fields, schemas[0].metadata))
    return _serialised(table)


def _runs(rows: list[Row]) -> Iterator[list[Row]]:
    """Neighbours in one Parquet input, or rows from other kinds of file."""

    def run_of(item: tuple[int, Row]) -> tuple[int, int] | None:
        n, row = item
        return row.stored and (id(row.stored[0]), row.stored[1] - n)

    return ([row for _, row in run] for _, run in groupby(enumerate(rows), run_of))


def _input_column(runs: list[list[Row]], name: str) -> Any:
    def piece(run: list[Row]) -> Any:
        if run[0].stored and name in run[0].fields:
            table, first = run[0].stored
            return table[name].slice(first, len(run))
        return _array([row.fields.get(name) for row in run])

    with suppress(*_REFUSALS):
        pieces = [pa.table({"values": piece(run)}) for run in runs]
        return _storable(pa.concat_tables(pieces, promote_options="permissive")["values"])
    return _texts([row.fields.get(name) for run in runs for row in run])


def _array(values: list[Any], kind: Any = None) -> Any:
    kinds = set(map(type, values)) - {type(None)}
    # Arrow would turn true into 1.0 beside a number.
    if bool not in kinds or len(kinds) == 1:
        for each in (kind, pa.uint64()) if kinds == {int} else (kind,):
            with suppress(*_REFUSALS):
                try:
                    return _storable(pa.array(values, each))
                except UnicodeError:
                    return _storable(pa.array(_escaped(values), each))
    return _texts(values)


def _texts(values: list[Any]) -> Any:
    return pa.array(_escaped([as_text(value) for value in values]), pa.string())


def _escaped(values: list[Any]) -> Any:
    """Spells out half of a surrogate pair, which JSON can hold and UTF-8 cannot."""
    text = json.dumps(values, ensure_ascii=False)
    return json.loads(_SURROGATE.sub(lambda found: f"\\\\u{ord(found[0]):04x}", text))


def _storable(array: Any) -> Any:
    """Raises for a type that Arrow has and Parquet lacks, such as a struct with no fields."""
    parquet.read_schema(pa.BufferReader(_serialised(pa.table({"values": array}))))
    return array


def _serialised(table: Any) -> Any:
    sink = pa.BufferOutputStream()
    parquet.write_table(table, sink)
    return sink.getvalue()
