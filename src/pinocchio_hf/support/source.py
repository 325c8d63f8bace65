"""One source text and the indexes of it, each built once and only if it is used."""

from collections.abc import Sequence
from functools import cached_property

from .encoded import EncodedSource
from .words import WordRules


class Source:
    #: Set when the source is a model's input.
    encoded: EncodedSource

    def __init__(self, text: str, allow: Sequence[str] = (), span: tuple[int, int] | None = None):
        """`span` is the part of the text that counts as evidence, if not all of it does."""
        self.text, self.allow = text, tuple(allow)
        self.start, self.end = span or (0, len(text))

    @cached_property
    def word_rules(self) -> WordRules:
        return WordRules(self.text[self.start : self.end], self.allow)
