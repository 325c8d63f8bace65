"""What the word rules report."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Violation:
    """A range of the checked text that the source lacks.

    `kind` is "name", "number", "date", "quotation" or "identifier".
    """

    start: int
    end: int
    kind: str
