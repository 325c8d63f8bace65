"""Rows with their results, written as they come."""

import csv
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .files import format_of
from .journal import Result
from .reading import Row
from .terminal import naming, printable
from .values import cell, to_json

Write = Callable[[Row, Result], None]
Render = Callable[[Row, Result], str]


@contextmanager
def writer(
    args: Namespace, rows: list[Row], keys: Sequence[str], render: Render | None
) -> Iterator[Write]:
    """`keys` are those that a result may have. `render` shows one to a person."""
    inputs = list(dict.fromkeys(name for row in rows for name in row.fields))
    renamed = {name: _clear_of(name, keys, inputs) for name in inputs}
    columns = [*renamed.values(), *keys]
    form = format_of(args.output or "-")
    if form == "parquet":
        with _parquet_writer(args.output, renamed, keys) as write_parquet:
            yield write_parquet
        return

    def record(row: Row, result: Result) -> dict[str, Any]:
        return {renamed[name]: value for name, value in row.fields.items()} | result

    is_table, name = form in ("csv", "tsv"), args.output or "standard output"
    # Without a byte-order mark, Excel reads a table in the system's old encoding.
    with _stream(args.output, "utf-8-sig" if is_table else "utf-8") as stream:
        table = csv.writer(stream, delimiter="\t" if form == "tsv" else ",")
        if is_table:
            with naming(name):
                table.writerow(map(cell, columns))

        @naming(name)
        def write(row: Row, result: Result) -> None:
            if is_table:
                table.writerow(map(cell, map(record(row, result).get, columns)))
            elif form == "jsonl" or args.json or not render:
                print(to_json(record(row, result)), file=stream)
            else:
                text = f"error: {result['error']}" if "error" in result else render(row, result)
                text = text.replace("\r\n", "\n")
                if len(rows) > 1:
                    print(printable(f"==> {row.where} <==\n{text}\n"), file=stream)
                elif "error" not in result:
                    print(printable(text), file=stream)
            stream.flush()

        yield write


@contextmanager
def _parquet_writer(output: str, renamed: dict[str, str], keys: Sequence[str]) -> Iterator[Write]:
    from .parquet_output import parquet_bytes

    rows, results = [], []

    def write(row: Row, result: Result) -> None:
        rows.append(row)
        results.append(result)

    # A file that cannot be written is found before the job, not after it.
    Path(output).open("ab").close()
    yield write
    with naming(output):
        Path(output).write_bytes(parquet_bytes(rows, results, renamed, keys))


@contextmanager
def _stream(output: str | None, encoding: str) -> Iterator[Any]:
    if output is None:
        yield sys.stdout
        return
    file = open(output, "w", encoding=encoding, newline="")  # noqa: SIM115
    try:
        yield file
    finally:
        # Closing flushes, and so can fail too. The job's own errors are not this file's.
        with naming(output):
            file.close()


def _clear_of(name: str, keys: Sequence[str], inputs: list[str]) -> str:
    """An input column that a result would overwrite is kept under another name."""
    if name in keys:
        while name in keys or name in inputs:
            name = f"input_{name}"
    return name
