"""Records from CSV or TSV, each with its line number."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, takewhile

from .header import Line, find_header
from .tables import Record

_HEADER_WITHIN = 20


def csv_records(
    text: str,
    columns: Sequence[str],
    usual_separator: str,
    header_line: int | None,
    note: Callable[[str], None],
) -> Iterator[Record]:
    lines = [
        line
        for separator in dict.fromkeys(usual_separator + ",;\t|")
        for line in _early_lines(text, separator, header_line)
    ]
    if not lines:
        if header_line:
            raise ValueError(f"--header-line {header_line}: no row starts on that line")
        return
    header = find_header(lines, columns)
    above = "".join(islice(io.StringIO(text), header.number - 1))
    if not header_line and above.replace(header.separator, "").strip():
        note(f"the header is on line {header.number}, and the lines above it are skipped")
    names, separator = header.cells, header.separator
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        raise ValueError(f"two columns are named {repeated[0]!r}")
    keys = [name or _unused(f"column_{n}", names) for n, name in enumerate(names, 1)]
    for line, cells in _cells(text, separator):
        if line <= header.number:
            continue
        if isinstance(cells, str):
            yield line, cells
        elif any(cell.strip() for cell in cells[len(names) :]):
            yield line, f"more cells than the header has: quote any text with {separator!r} in it"
        elif any(cell.strip() for cell in cells):
            padded = zip(keys, names, cells + [""] * len(names), strict=False)
            yield line, {key: cell for key, name, cell in padded if name or cell}


def _early_lines(text: str, separator: str, only: int | None) -> Iterator[Line]:
    rows = _cells(text, separator)
    near = takewhile(lambda row: row[0] <= only, rows) if only else islice(rows, _HEADER_WITHIN + 1)
    early = list(near)
    empty = [isinstance(cells, list) and not "".join(cells).strip() for _, cells in early]
    for n, (number, cells) in enumerate(early if only else early[:_HEADER_WITHIN]):
        if isinstance(cells, str) or empty[n] or only not in (None, number):
            continue
        # Excel's way to name the separator.
        if number == 1 and cells[0].startswith("sep=") and len("".join(cells)) <= len("sep=;"):
            continue
        opens_block = n > 0 and empty[n - 1] and empty[n + 1 : n + 2] == [False]
        yield Line(number, separator, [cell.strip() for cell in cells], opens_block)


def _unused(name: str, names: list[str]) -> str:
    while name in names:
        name += "_"
    return name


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
