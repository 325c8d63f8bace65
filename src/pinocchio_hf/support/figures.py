"""A table's figures belong to their rows and columns, which checkers hardly notice."""

import re

from .lexicon import plain_words
from .statements import Statement

_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")


def misplaces_figure(claim: str, evidence: list[Statement], statements: list[Statement]) -> bool:
    """Whether it takes a figure from a cell, and names only other rows or other columns."""
    if not any(statement.cells for statement in evidence):
        return False
    words, rows = set(plain_words(claim)), [s.cells for s in statements if s.cells]

    def named(labels: list[str]) -> set[str]:
        return {label for label in labels if (own := plain_words(label)) and words >= set(own)}

    row_names = named([row[0][1] for row in rows])
    columns = named([name for row in rows for name, cell in row[1:] if _FIGURE.search(cell)])
    elsewhere = " ".join([*row_names, *columns, *(s.text for s in evidence if not s.cells)])
    for figure in set(_FIGURE.findall(claim)).difference(_FIGURE.findall(elsewhere)):
        fits = [
            (not row_names or row[0][1] in row_names) and (not columns or name in columns)
            for row in rows
            for name, cell in row[1:]
            if figure in _FIGURE.findall(cell)
        ]
        if fits and not any(fits):
            return True
    return False
