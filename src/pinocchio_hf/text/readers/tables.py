"""Tables, of HTML and Markdown elements or of delimited lines."""

import csv
import re

from ..blocks import Block, ends_sentence, row, tidy
from ..mapped import Mapped

_WIDEST_SPAN = 50
_LONGEST_NAME = 60
_PARTED_NUMBER = re.compile(r"(?:^|[ £$€])\d{1,3},\d{3}(?:[ .]|$)")
_RULE = re.compile(r"[ :|]*-[- :|]*(?:\n|$)")
_GUTTER = re.compile(r"(?<=[^\s.!?:])(?: {2,}+|\t[ \t]*+)(?=\S)")
_DIGITS = re.compile(r"\d+")


def read_delimited(text: Mapped) -> list[Block] | None:
    """CSV and its kin. None unless every line has as many cells as the first."""
    first = text.text.partition("\n")[0]
    delimiter = max("\t;,|", key=first.count)
    # Prose has a space after its commas.
    if delimiter not in first or (delimiter in ",;" and f"{delimiter} " in first):
        return None
    if _RULE.match(text.text, len(first) + 1):  # Markdown has a reader of its own.
        return None
    lines, rows, start = list(text.lines()), [], 0
    reader = csv.reader((f"{line.text}\n" for line in lines), delimiter=delimiter, strict=True)
    try:
        for cells in reader:
            own, start = lines[start : reader.line_num], reader.line_num
            if any(map(str.strip, cells)):
                rows.append(_placed(cells, Mapped.join(own)))
            if rows and len(rows[-1]) != len(rows[0]):
                return None
    except csv.Error:
        return None
    names = [tidy(cell).text for cell in rows[0]] if len(rows) > 1 else []
    is_prose = any(len(n) > _LONGEST_NAME or (ends_sentence(n) and n.count(" ") > 1) for n in names)
    if len(names) < 2 or is_prose or (delimiter == "," and _PARTED_NUMBER.search(first)):
        return None
    if _is_data(rows[0], rows[1]):
        return [row([], cells) for cells in rows]
    return _named(rows)


def has_columns(line: str) -> bool:
    return bool(_GUTTER.search(line.strip()))


def read_columns(lines: list[Mapped]) -> list[Block] | None:
    """A table that is lined up with spaces. Its first line may have an empty corner."""
    rows = []
    for line in map(Mapped.strip, lines):
        edges = [
            0,
            *(edge for gap in _GUTTER.finditer(line.text) for edge in gap.span()),
            len(line),
        ]
        rows.append([line[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)])
    if len(rows) < 3 or len({len(cells) for cells in rows[1:]}) > 1:
        return None
    corner = len(rows[1]) - len(rows[0])
    if corner not in (0, 1) or (not corner and _is_data(rows[0], rows[1])) or len(rows[1]) < 3:
        return [row([], cells) for cells in rows]
    return _named(rows, corner)


def _named(rows: list[list[Mapped]], corner: int = 0) -> list[Block]:
    names = [""] * corner + [tidy(cell).text for cell in rows[0]]
    return [row([], rows[0], "header"), *(row(names, cells) for cells in rows[1:])]


def _placed(cells: list[str], line: Mapped) -> list[Mapped]:
    placed, position = [], 0
    for cell in cells:
        start = line.text.find(cell, position)
        placed.append(line.becomes(cell) if start < 0 else line[start : start + len(cell)])
        position = max(position, start + len(cell) * (start >= 0))
    return placed


def _is_data(first: list[Mapped], second: list[Mapped]) -> bool:
    """A header's figures, such as years, are not shaped like those below them."""
    shapes = [[_DIGITS.sub("0", cell.text) for cell in cells] for cells in (first, second)]
    figures = [
        (above == below and not re.fullmatch(r"(?:19|20)\d\d", cell.text))
        for above, below, cell in zip(*shapes, first, strict=True)
        if "0" in below
    ]
    return bool(figures) and all(figures)


class Table:
    """Is given cells in order, and names each by the header cells above it."""

    def __init__(self) -> None:
        self._names: list[str] = []
        self._cells: list[Mapped] = []
        self._only_headers, self._has_body = True, False
        self._spans, self._is_header = (1, 1), False
        #: By column, a cell from a row above and how many more rows it covers.
        self._hanging: dict[int, tuple[Mapped, int]] = {}

    def open_cell(self, tag: str, attributes: dict[str, str]) -> None:
        spans = [attributes.get(name, "") for name in ("colspan", "rowspan")]
        across, down = (min(int(n[:4]), _WIDEST_SPAN) if n.isdecimal() else 1 for n in spans)
        self._spans, self._is_header = (max(1, across), down), tag == "th"

    def close_cell(self, cell: Mapped) -> None:
        self._take_hanging()
        across, down = self._spans
        self._only_headers &= self._is_header or not cell.text.strip()
        for column in range(across):
            if down > 1:
                self._hanging[len(self._cells)] = (cell, down - 1)
            self._cells.append(cell if self._only_headers or not column else cell[:0])

    def close_row(self) -> Block:
        self._take_hanging()
        cells, is_header = self._cells, self._only_headers and not self._has_body
        self._cells, self._only_headers = [], True
        if not is_header:
            self._has_body = True
            return row(self._names, cells)
        above = [*self._names, *[""] * len(cells)]
        own = [tidy(cell).text for cell in cells]
        self._names = [" ".join(dict.fromkeys(n)).strip() for n in zip(above, own, strict=False)]
        return row([], cells, "header")

    def _take_hanging(self) -> None:
        while hanging := self._hanging.pop(column := len(self._cells), None):
            cell, rows = hanging
            self._cells.append(cell)
            if rows > 1:
                self._hanging[column] = (cell, rows - 1)
