"""From a table's cells to rows in which each cell is named by its column."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from ..blocks import LONGEST_NAME, Block, ends_sentence, row, tidy
from ..mapped import Mapped

Cells = list[Mapped]
_WIDEST_SPAN = 50
_DIGITS = re.compile(r"\d+")
_YEAR = re.compile(r"(?:19|20)\d\d")


@dataclass
class Cell:
    """A `td` or `th` element."""

    blocks: list[Block]
    is_header: bool
    attributes: dict[str, str]

    def reach(self, name: str) -> int:
        number = self.attributes.get(name, "")[:4]
        return max(1, min(int(number), _WIDEST_SPAN)) if number.isdecimal() else 1

    @property
    def content(self) -> Mapped:
        marked = (Mapped.join([f"{b.mark} " * bool(b.mark), b.content]) for b in self.blocks)
        return Mapped.join(marked, " ")

    @property
    def holds_a_page(self) -> bool:
        has_prose = any(ends_sentence(block.content.text) for block in self.blocks[:-1])
        return has_prose or any(b.kind in ("heading", "row", "header") for b in self.blocks)


def read_table(rows: list[list[Cell]]) -> list[Block]:
    """A table with no header may only be laying out a page or a mail."""
    rows = [cells for cells in rows if any(cell.blocks for cell in cells)]
    headers = len(list(takewhile(lambda r: all(c.is_header or not c.blocks for c in r), rows)))
    cells = [cell for each in rows for cell in each]
    has_one_column = all(sum(bool(cell.blocks) for cell in each) == 1 for each in rows)
    if not headers and (has_one_column or any(cell.holds_a_page for cell in cells)):
        return [block for cell in cells for block in cell.blocks]
    grid = list(_grid(rows, headers))
    if headers:
        return _named(grid, headers)
    names_rows = any(cell.is_header for cell in cells)
    return tabulate(grid, expects_header=not names_rows and len(grid[0]) > 2)


def _grid(rows: list[list[Cell]], headers: int) -> Iterator[Cells]:
    """A cell that spans rows is repeated in each, and a header in each of its columns too."""
    hanging: dict[tuple[int, int], Mapped] = {}
    for number, cells in enumerate(rows):
        line: Cells = []
        for cell in [*cells, None]:
            while (number, len(line)) in hanging:
                line.append(hanging.pop((number, len(line))))
            if cell:
                content = cell.content
                for column in range(cell.reach("colspan")):
                    shown = (
                        content[:LONGEST_NAME] if number < headers or not column else line[-1][:0]
                    )
                    below = range(number + 1, min(number + cell.reach("rowspan"), len(rows)))
                    hanging |= {(each, len(line)): shown for each in below}
                    line.append(shown if column else content)
        yield line


def tabulate(rows: list[Cells], expects_header: bool) -> list[Block]:
    """A block for each row. Where a header isn't expected, words above figures are still one."""
    is_even = len(rows) > 1 and len(rows[0]) == len(rows[1])
    names_figures = has_figures(rows[1:]) and not has_figures(rows[:1]) and len(rows) > 2
    has_header = is_even and (expects_header or names_figures) and not _is_data(*rows[:2])
    return _named(rows, int(has_header))


def has_figures(rows: list[Cells]) -> bool:
    """In every row of some column."""
    columns = zip(*rows, strict=False)
    return any(all(_DIGITS.search(cell.text) for cell in column) for column in columns)


def _is_data(first: Cells, second: Cells) -> bool:
    """A header's figures, such as years, are not shaped like those below them."""
    alike = [
        _shape(above) == _shape(below) and not _YEAR.fullmatch(above.text.strip())
        for above, below in zip(first, second, strict=True)
        if "0" in _shape(below)
    ]
    return bool(alike) and all(alike)


def _shape(cell: Mapped) -> str:
    return _DIGITS.sub("0", cell.text.strip())


def _named(rows: list[Cells], headers: int) -> list[Block]:
    above: dict[int, dict[str, None]] = {}
    for cells in rows[:headers]:
        for column, cell in enumerate(cells):
            above.setdefault(column, {})[tidy(cell).text] = None
    names = [" ".join(words).strip()[:LONGEST_NAME] for words in above.values()]
    header = [row([], cells, "header") for cells in rows[:headers]]
    return header + [row(names, cells) for cells in rows[headers:]]
