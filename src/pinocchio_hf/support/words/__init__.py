"""The word rules: names, numbers, dates, quotations and identifiers come from the source."""

from .rules import WordRules
from .violation import Violation

__all__ = ["Violation", "WordRules"]
