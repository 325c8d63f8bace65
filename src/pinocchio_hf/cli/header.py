"""Which row of a CSV file is its header. A wrong guess loses rows, so a doubt is an error."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from .tables import find_column

# A number or a sentence, which a column is seldom named.
_VALUE = re.compile(r"[-+]?\d[\d.,:/ -]*|.* .*[.!]", re.DOTALL)


@dataclass
class Line:
    """A row that is not empty, as one separator splits it."""

    number: int
    separator: str
    cells: list[str]
    #: Whether an empty row comes before it and none after, as at the top of a table.
    opens_block: bool = False

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def width(self) -> int:
        """Empty cells count, as pandas leaves its index unnamed. Those that pad a row do not."""
        return max(n for n, cell in enumerate(self.cells, 1) if cell)

    def named(self, columns: Sequence[str]) -> int:
        return sum(find_column(self.cells, column) is not None for column in columns)


def find_header(lines: list[Line], columns: Sequence[str]) -> Line:
    """The first line that names most of `columns`. `lines` has each once for each separator."""
    most = max(line.named(columns) for line in lines)
    naming = [line for line in lines if line.named(columns) == most]
    header = min(naming, key=lambda line: (line.number, -line.filled))
    if not most:
        return header
    wider = [
        line
        for line in naming
        if line.width > header.width and (header.width == 1 or line.separator == header.separator)
    ]
    if wider:
        # A title may be the very word that is wanted.
        lower = min(wider, key=lambda line: (line.number, -line.filled))
        if header.width > 1 or not lower.opens_block or _holds_values(lower):
            raise _doubt(header, lower, "both name the wanted columns")
        header = lower
    above = [line for line in lines if line.number < header.number]
    if rival := _rival(header, [line for line in above if line.separator == header.separator]):
        raise _doubt(rival, header, f"only the second has {' and '.join(map(repr, columns))}")
    # Split by the wrong separator, a row of running text can seem to name a column.
    if _holds_values(header) and (rival := next((a for a in above if a.filled > 1), None)):
        raise _doubt(rival, header, "the second looks like data")
    return header


def _rival(header: Line, above: list[Line]) -> Line | None:
    """A line above the header that could head the table itself, and so is no mere title."""
    wide = [line for line in above if line.width >= header.width]
    if wide and header.opens_block and (header.width == 1 or wide[0] is not above[0]):
        return None
    return next(iter(wide), None)


def _holds_values(line: Line) -> bool:
    return any(map(_VALUE.fullmatch, line.cells))


def _doubt(upper: Line, lower: Line, why: str) -> ValueError:
    first, second = (
        f"line {a.number} ({a.separator.join(a.cells)[:60]!r})" for a in (upper, lower)
    )
    return ValueError(
        f"the header could be {first} or {second}, and {why}: "
        "check the column's name, or give --header-line"
    )
