"""Tables in plain text: CSV and its kin, and columns that are lined up with spaces."""

import csv
import re
from itertools import accumulate

from ..blocks import Block, ends_sentence, row
from ..mapped import Mapped
from .tables import Cells, has_figures, tabulate

_LONGEST_NAME = 60
_MOST_WORDS_IN_SPACED_NAME = 3
_QUOTED = re.compile(r'"[^"]*"')
_DOUBLED_QUOTE = re.compile('""')
_PARTED_NUMBER = re.compile(r"(?:^|[ :£$€])\d{1,3},\d{3}(?:[ .]|$)")
_MARKDOWN_RULE = re.compile(r"^(?=.*-)[- :|]++$", re.MULTILINE)
_GUTTER = re.compile(r"(?<=[^\s.!?:])(?: {2,}+|\t[ \t]*+)(?=\S)")


def read_delimited(text: Mapped) -> list[Block] | None:
    first = _QUOTED.sub("_", text.text.partition("\n")[0])
    delimiter = max("\t;,|", key=first.count)
    if delimiter not in first or (delimiter == "|" and _MARKDOWN_RULE.search(text.text)):
        return None
    if delimiter == "," and _PARTED_NUMBER.search(first):
        return None
    rows = _rows(text, delimiter)
    is_spaced = delimiter in ",;" and f"{delimiter} " in first
    if len(rows) < 2 or _is_prose(rows, is_spaced):
        return None
    full = [cells for cells in rows if len(cells) == len(rows[0])]
    may_be_ragged = not is_spaced and len(rows[0]) > 2 and "\n\n" not in text.text
    if len(full) < len(rows) * (3 / 4 if may_be_ragged else 1):
        return None
    named = iter(tabulate(full, expects_header=True))
    # Nothing says which cell a ragged row lacks, so it stays as it was written.
    return [
        next(named) if len(cells) == len(rows[0]) else row([], [Mapped.join(cells, delimiter)])
        for cells in rows
    ]


def _rows(text: Mapped, delimiter: str) -> list[Cells]:
    lines = [f"{line}\n" for line in text.text.split("\n")]
    starts, rows, position = [0, *accumulate(map(len, lines))], [], 0
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)
    try:
        for values in reader:
            record, position = text[position : starts[reader.line_num]], starts[reader.line_num]
            if any(map(str.strip, values)):
                rows.append(_placed(values, record))
    except csv.Error:
        return []
    return rows


def _placed(values: list[str], record: Mapped) -> Cells:
    """The library gives no places, so each value is found in turn."""
    cells, position = [], 0
    for value in values:
        written = value.replace('"', '""')
        if (start := record.text.find(written, position)) < 0:
            written, start = value, record.text.find(value, position)
        position = start + len(written)
        cells.append(record[start:position].sub(_DOUBLED_QUOTE, '"'))
    return cells


def _is_prose(rows: list[Cells], is_spaced: bool) -> bool:
    names = [cell.text.strip() for cell in rows[0]]
    if not any(names[1:]) or any(len(name) > _LONGEST_NAME for name in names):
        return True
    endings = [ends_sentence(cells[-1].text.strip()) for cells in rows]
    if endings[0] and (endings[1] or names[-1].count(" ") > 1):
        return True
    # Prose has a space after its commas, so a table that has one needs more signs.
    is_terse = all(len(n.split()) <= _MOST_WORDS_IN_SPACED_NAME and ":" not in n for n in names)
    is_table = is_terse and len(rows) > 2 and not any(endings)
    return is_spaced and not (is_table and (len(names) > 2 or has_figures(rows[1:])))


def has_columns(line: str) -> bool:
    return bool(_GUTTER.search(line.strip()))


def read_columns(lines: list[Mapped]) -> list[Block] | None:
    """The first line may have an empty corner."""
    gutters = [[gap.span() for gap in _GUTTER.finditer(line.text)] for line in lines]
    if len(lines) < 3 or not all(gutters) or len(set(map(len, gutters[1:]))) > 1:
        return None
    rows = [line.between(gaps) for line, gaps in zip(lines, gutters, strict=True)]
    # Justified prose has wide gaps too, but not one under another.
    columns = zip(*gutters[1:], strict=True)
    is_lined_up = all(max(gaps)[0] < min(end for _, end in gaps) for gaps in columns)
    if not (is_lined_up or "\t" in lines[1].text or has_figures(rows[1:])):
        return None
    if len(rows[0]) == len(rows[1]) - 1:
        rows[0].insert(0, lines[0][:0])
    return tabulate(rows, expects_header=len(rows[1]) > 2)
