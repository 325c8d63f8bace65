"""Rows with their results, written as they come."""

import csv
import json
import re
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from .journal import Result
from .reading import Row, format_of
from .terminal import printable

Write = Callable[[Row, Result], None]
Render = Callable[[Row, Result], str]
_FORMULA = re.compile(r"[\t\r]|\s*+[=+\-@]")
_NUMBER = re.compile(r"\s*+[-+][\d.,]++([eE][-+]?\d+)?%?")


@contextmanager
def writer(
    args: Namespace, rows: list[Row], keys: Sequence[str], render: Render | None
) -> Iterator[Write]:
    """`keys` are those that a result may have. `render` shows one to a person."""
    inputs = list(dict.fromkeys(name for row in rows for name in row.fields))
    renamed = {name: _clear_of(name, keys, inputs) for name in inputs}
    columns = [*renamed.values(), *keys]
    form = format_of(args.output or "-")

    def record(row: Row, result: Result) -> dict[str, Any]:
        return {renamed[name]: value for name, value in row.fields.items()} | result

    if form == "parquet":
        records: list[dict[str, Any]] = []
        yield lambda row, result: records.append(record(row, result))
        _write_parquet(records, columns, args.output)
        return

    with _stream(args.output) as stream:
        table = csv.writer(stream, delimiter="\t" if form == "tsv" else ",")
        if form in ("csv", "tsv"):
            table.writerow(map(_cell, columns))

        def write(row: Row, result: Result) -> None:
            if form in ("csv", "tsv"):
                table.writerow(map(_cell, map(record(row, result).get, columns)))
            elif form == "jsonl" or args.json or not render:
                print(to_json(record(row, result)), file=stream)
            else:
                text = f"error: {result['error']}" if "error" in result else render(row, result)
                if len(rows) > 1:
                    print(printable(f"==> {row.where} <==\n{text}\n"), file=stream)
                elif "error" not in result:
                    print(printable(text), file=stream)
            stream.flush()

        yield write


def to_json(value: Any) -> str:
    return printable(json.dumps(value, ensure_ascii=False, default=str))


@contextmanager
def _stream(output: str | None) -> Iterator[Any]:
    if output is None:
        yield sys.stdout
    else:
        with open(output, "w", encoding="utf-8", newline="") as file:
            yield file


def _clear_of(name: str, keys: Sequence[str], inputs: list[str]) -> str:
    """An input column that a result would overwrite is kept under another name."""
    if name in keys:
        while name in keys or name in inputs:
            name = f"input_{name}"
    return name


def _cell(value: Any) -> str:
    text = _as_text(value) or ""
    # A spreadsheet runs what looks like a formula, unless an apostrophe leads it.
    return printable(f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text)


def _as_text(value: Any) -> str | None:
    if isinstance(value, dict | list | bool):
        return to_json(value)
    return None if value is None else str(value)


def _write_parquet(records: list[dict[str, Any]], columns: list[str], path: str) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    def array(values: list[Any]) -> Any:
        try:
            return pa.array(values)
        except (pa.ArrowException, OverflowError):  # JSON Lines may mix types in a column.
            return pa.array(map(_as_text, values))

    data = {name: array([record.get(name) for record in records]) for name in columns}
    parquet.write_table(pa.table(data), path)
