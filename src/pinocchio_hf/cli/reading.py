"""Files, folders and standard input, as rows. Nothing here needs a model."""

from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from .csv_rows import csv_records
from .files import files_at, format_of, is_document, name_of, read_bytes, read_text, suffix_of
from .json_rows import NoRows, json_records
from .mail import read_mail
from .options.groups import FORMATS, TABLE_SUFFIXES
from .tables import Record, find_column
from .terminal import first_line, tell
from .values import is_missing

# Asking for another column shows that the user expects rows, and not a JSON document.
_USUAL_COLUMNS = ("text", "source")


@dataclass
class Row:
    """`texts` go to the model, one for each column asked for; `fields` pass on to the output."""

    where: str
    texts: tuple[str, ...] = ()
    fields: dict[str, Any] = field(default_factory=dict)
    error: str | None = None
    #: If the source is a list. The first of `texts` is then these, joined by blank lines.
    passages: list[str] | None = None
    #: The Arrow table and the index that it came from, since Python's types are coarser.
    stored: tuple[Any, int] | None = field(default=None, repr=False, compare=False)

    @property
    def source(self) -> str | list[str]:
        return self.passages or self.texts[0]


def read_rows(
    args: Namespace,
    columns: Sequence[str],
    tables_only: bool = False,
    passages: bool = False,
    admit: Callable[[Row], Row] = lambda row: row,
) -> list[Row]:
    """A bad row keeps its place, with an error. A bad table, or no good row at all, is raised.

    With `passages`, the first column may hold lists of texts. `admit` may clear a row's error.
    """
    documents = len(columns) == 1 and not tables_only
    suffixes = FORMATS if documents and is_document("-", args.format) else TABLE_SUFFIXES
    rows = []
    for file in [file for path in args.files for file in files_at(path, suffixes, args.output)]:
        if not (documents and is_document(file, args.format)):
            try:
                rows += _read_table(file, args, columns, passages, documents)
                continue
            except NoRows:
                _note(file, f"has no {columns[0]!r} field, and is read as one document")
            except NoColumn as error:
                raise NoColumn(f"{name_of(file)}: {error.problem}", error.advice) from error
            except ValueError as error:
                raise ValueError(f"{name_of(file)}: {first_line(error)}") from error
        row = read_document(file, args.encoding, args.format)
        rows.append(
            row if [file] == args.files else replace(row, fields={"file": file} | row.fields)
        )
    rows = list(map(admit, rows))
    if all(row.error for row in rows):
        raise ValueError(f"{rows[0].where}: {rows[0].error}")
    return rows


def read_document(file: str, encoding: str, form: str | None = None) -> Row:
    unread: list[str] = []
    try:
        if format_of(file, form) == "email":
            text, unread = read_mail(read_bytes(file), encoding)
        else:
            text = read_text(file, encoding)
    except ValueError as error:
        return Row(name_of(file), error=first_line(error))
    if "\0" in text:
        return Row(name_of(file), error="holds NUL bytes: if it is text, name its --encoding")
    if not text.strip():
        return Row(name_of(file), error="the text is empty")
    if unread:
        _note(file, f"attachments are not read: {', '.join(unread)}")
    return Row(name_of(file), (text,), {"unread_attachments": unread} if unread else {})


def as_source(value: Any) -> str | None:
    """A text, or passages joined by blank lines. None if it is neither."""
    if isinstance(value, list) and all(isinstance(passage, str) for passage in value):
        return "\n\n".join(value)
    return value if isinstance(value, str) else None


class NoColumn(ValueError):
    """`advice` is apart, since a command may name this column by another option."""

    def __init__(self, problem: str, advice: str = "see --column in --help") -> None:
        super().__init__(f"{problem}: {advice}")
        self.problem, self.advice = problem, advice


def require_column(names: list[str], wanted: str) -> str:
    found = find_column(names, wanted)
    if found is None:
        have = ", ".join(repr(name[:40]) for name in names[:20])
        raise NoColumn(f"no column {wanted!r} among {have}")
    return found


def _read_table(
    file: str, args: Namespace, columns: Sequence[str], passages: bool, documents: bool
) -> list[Row]:
    table = _parquet_table(file) if format_of(file, args.format) == "parquet" else None
    found = _records(file, args, columns, documents) if table is None else _parquet_records(table)
    records = list(found)
    if not records:
        raise ValueError("the table has no rows")
    names = dict.fromkeys(
        key for _, record in records if isinstance(record, dict) for key in record
    )
    # A file that is broken from its first line has more wrong with it than a column's name.
    lacking = not names or not all(find_column(names, column) for column in columns)
    unparsed = not names or format_of(file, args.format) == "jsonl"
    if lacking and unparsed and isinstance(problem := records[0][1], str):
        raise ValueError(f"line {records[0][0]}: {problem}")
    try:
        wanted = [require_column(list(names), column) for column in columns]
    except NoColumn as error:
        whole = ", or give --format text to read it as one text" if documents and not table else ""
        raise NoColumn(error.problem, error.advice + whole) from error
    rows = [_row(f"{name_of(file)}:{line}", record, wanted, passages) for line, record in records]
    if table is not None:
        for n, row in enumerate(rows):
            row.stored = table, n
    return rows


def _records(
    file: str, args: Namespace, columns: Sequence[str], documents: bool
) -> Iterator[Record]:
    if is_document(file, args.format):
        raise ValueError("expected a table (CSV, TSV, JSON Lines or Parquet): see --format")
    form, text = format_of(file, args.format), read_text(file, args.encoding)
    note = partial(_note, file)
    if form == "jsonl":
        is_json = suffix_of(file) == ".json" and not args.format
        whole = documents and is_json and columns[0] in _USUAL_COLUMNS
        return json_records(text, columns, note, or_document=whole)
    return csv_records(text, columns, "\t" if form == "tsv" else ",", args.header_line, note)


def _parquet_table(file: str) -> Any:
    from pyarrow import BufferReader, parquet

    return parquet.read_table(BufferReader(read_bytes(file)))


def _parquet_records(table: Any) -> Iterator[Record]:
    def values(column: Any) -> Any:
        try:
            return column.to_pylist()
        except OverflowError:  # Python has no date past the year 9999.
            return column.cast("string").to_pylist()

    for n, cells in enumerate(zip(*map(values, table.columns), strict=True), 1):
        yield n, dict(zip(table.column_names, cells, strict=True))


def _row(where: str, record: dict[str, Any] | str, columns: list[str], passages: bool) -> Row:
    if isinstance(record, str):
        return Row(where, error=record)
    values = [record.get(column) for column in columns]
    listed = values[0] if passages and isinstance(values[0], list) else None
    if listed is not None:
        values[0] = as_source(listed)
        if values[0] is None:
            return Row(where, (), record, f"{columns[0]!r} holds a list that is not all text")
    texts = []
    for column, value in zip(columns, values, strict=True):
        if not isinstance(value, str) and not is_missing(value):
            return Row(where, (), record, f"{column!r} holds {type(value).__name__}, not text")
        if not isinstance(value, str) or not value.strip():
            return Row(where, (), record, f"{column!r} is empty")
        texts.append(value)
    return Row(where, tuple(texts), record, passages=listed)


def _note(file: str, message: str) -> None:
    tell(f"{name_of(file)}: {message}")
