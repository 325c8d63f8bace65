"""A table's figures belong to their rows and columns, which checkers hardly notice."""

import re

from .lexicon import plain_words
from .statements import Statement

_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")


def misplaces_figure(claim: str, evidence: list[Statement], statements: list[Statement]) -> bool:
    """Whether it takes figures from cells, and names only other rows or other columns."""
    if not any(statement.cells for statement in evidence):
        return False
    words, rows = set(plain_words(claim)), [s.cells for s in statements if s.cells]

    def named(labels: list[str]) -> set[str]:
        return {label for label in labels if (own := plain_words(label)) and words >= set(own)}

    row_names = named([row[0][1] for row in rows])
    elsewhere = " ".join([*row_names, *(s.text for s in evidence if not s.cells)])
    figures = set(_FIGURE.findall(claim)).difference(_FIGURE.findall(elsewhere))
    fits = []
    for row in rows:
        for name, cell in row[1:]:
            if not figures.isdisjoint(_FIGURE.findall(cell)):
                # "$15" is not taken for a figure of the column that holds "100 GB".
                alike = named([n for n, other in row[1:] if _unit(other) == _unit(cell)])
                in_row = not row_names or row[0][1] in row_names
                fits.append(in_row and (not alike or name in alike))
    return bool(fits) and not any(fits)


def _unit(cell: str) -> str:
    return _FIGURE.sub("0", cell)
