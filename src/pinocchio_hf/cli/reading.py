"""Files, folders and standard input, as rows. Nothing here needs a model."""

import gzip
import io
import sys
import zlib
from argparse import Namespace
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .options.groups import FORMATS
from .tables import Record, csv_records, find_column, json_records
from .terminal import first_line, tell

MAX_BYTES = 2**30


@dataclass
class Row:
    """`texts` go to the model, one for each column asked for; `fields` pass on to the output."""

    where: str
    texts: tuple[str, ...] = ()
    fields: dict[str, Any] = field(default_factory=dict)
    error: str | None = None


def read_rows(args: Namespace, columns: Sequence[str], tables_only: bool = False) -> list[Row]:
    """A bad row keeps its place, with an error. A bad table, or no good row at all, is raised."""
    files = [file for path in args.files for file in files_at(path, FORMATS, args.output)]
    rows = []
    for file in files:
        if format_of(file, args.format) == "text" and len(columns) == 1 and not tables_only:
            row = read_document(file, args.encoding)
            row.fields = {} if [file] == args.files else {"file": file}
            rows.append(row)
            continue
        try:
            rows += _read_table(file, format_of(file, args.format), args.encoding, columns)
        except NoColumn as error:
            raise NoColumn(f"{_name(file)}: {error.problem}") from error
        except ValueError as error:
            raise ValueError(f"{_name(file)}: {first_line(error)}") from error
    if all(row.error for row in rows):
        raise ValueError(f"{rows[0].where}: {rows[0].error}")
    return rows


def read_document(file: str, encoding: str) -> Row:
    try:
        text = _read_text(file, encoding)
    except ValueError as error:
        return Row(_name(file), error=first_line(error))
    if "\0" in text:
        return Row(_name(file), error="holds NUL bytes: if it is text, name its --encoding")
    if not text.strip():
        return Row(_name(file), error="the text is empty")
    return Row(_name(file), (text,))


def format_of(file: str, given: str | None = None) -> str:
    return given or FORMATS.get(_suffix(file), "text")


def files_at(path: str, suffixes: Collection[str], output: str | None = None) -> list[str]:
    if path == "-" or not Path(path).is_dir():
        return [path]
    inside = [
        file
        for file in sorted(Path(path).rglob("*"))
        if file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
        and not (output and file.resolve() == Path(output).resolve())
    ]
    known = [str(file) for file in inside if _suffix(file.name) in suffixes]
    if not known:
        raise ValueError(f"{path}: no file there ends in {', '.join(suffixes)}")
    if len(known) < len(inside):
        tell(f"{path}: skipped {len(inside) - len(known)} file(s) of other kinds")
    return known


def _read_table(file: str, form: str, encoding: str, columns: Sequence[str]) -> list[Row]:
    records = list(_records(file, form, encoding, columns))
    if not records:
        raise ValueError("the table has no rows")
    names = dict.fromkeys(
        key for _, record in records if isinstance(record, dict) for key in record
    )
    if not names and isinstance(problem := records[0][1], str):
        raise ValueError(f"line {records[0][0]}: {problem}")
    found = [require_column(list(names), column) for column in columns]
    return [_row(f"{_name(file)}:{line}", record, found) for line, record in records]


class NoColumn(ValueError):
    """`advice` is apart, since a command may name this column by another option."""

    def __init__(self, problem: str, advice: str = "see --column in --help") -> None:
        super().__init__(f"{problem}: {advice}")
        self.problem = problem


def require_column(names: list[str], wanted: str) -> str:
    found = find_column(names, wanted)
    if found is None:
        have = ", ".join(repr(name[:40]) for name in names[:20])
        raise NoColumn(f"no column {wanted!r} among {have}")
    return found


def _records(file: str, form: str, encoding: str, columns: Sequence[str]) -> Iterator[Record]:
    if form == "text":
        raise ValueError("expected a table (CSV, TSV, JSON Lines or Parquet): see --format")
    if form == "parquet":
        from pyarrow import BufferReader, parquet

        return enumerate(parquet.read_table(BufferReader(_read_bytes(file))).to_pylist(), 1)
    text = _read_text(file, encoding)
    if form == "jsonl":
        return json_records(text)
    return csv_records(text, columns, "\t" if form == "tsv" else ",")


def _row(where: str, record: dict[str, Any] | str, columns: list[str]) -> Row:
    if isinstance(record, str):
        return Row(where, error=record)
    for column in columns:
        value = record.get(column)
        if not isinstance(value, str | None):
            return Row(where, (), record, f"{column!r} holds {type(value).__name__}, not text")
        if not value or not value.strip():
            return Row(where, (), record, f"{column!r} is empty")
    return Row(where, tuple(record[column] for column in columns), record)


def _read_text(file: str, encoding: str) -> str:
    try:
        text = io.TextIOWrapper(io.BytesIO(_read_bytes(file)), encoding).read()
    except UnicodeError as error:
        raise ValueError(f"not {encoding} text: if it is text, name its --encoding") from error
    return text.removeprefix("\ufeff")


def _read_bytes(file: str) -> bytes:
    if file == "-":
        return _within_limit(sys.stdin.buffer)
    with (gzip.open if file.lower().endswith(".gz") else open)(file, "rb") as stream:
        try:
            return _within_limit(stream)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise ValueError(f"a damaged gzip file: {error}") from error


def _within_limit(stream: Any) -> bytes:
    data = io.BytesIO()
    while block := stream.read(2**20):
        data.write(block)
        if data.tell() > MAX_BYTES:
            raise ValueError(f"over the limit of {MAX_BYTES:,} bytes for one file: split it")
    return data.getvalue()


def _suffix(file: str) -> str:
    return Path(file.lower().removesuffix(".gz")).suffix


def _name(file: str) -> str:
    return "standard input" if file == "-" else file
