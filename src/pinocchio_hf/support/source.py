"""One source text and the indexes of it, each built once and only if it is used."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from .encoded import EncodedSource
from .evidence import EvidenceIndex
from .lexicon import WORD, plain_words, word_set
from .speech import speaker_name, third_person
from .statements import Statement, read_statements
from .translated import TranslatedNumbers
from .words import WordRules
from .words.english import english

MAX_CHARACTERS = 2_000_000
# Technical English has few ordinary words, but it has these, which its neighbours lack.
_ONLY_ENGLISH = word_set("the and with that this from has have were been not which")


class Source:
    #: Set when the source is a model's input.
    encoded: EncodedSource

    def __init__(
        self,
        text: str,
        allow: Sequence[str] = (),
        span: tuple[int, int] | None = None,
        english_checker: bool = False,
    ) -> None:
        """`span` is the part of the text that counts as evidence, if not all of it does."""
        self.text, self.allow, self._english_checker = text, tuple(allow), english_checker
        self.start, self.end = span or (0, len(text))

    @cached_property
    def word_rules(self) -> WordRules:
        return WordRules(self.text[self.start : self.end], self.allow)

    @cached_property
    def translated_numbers(self) -> TranslatedNumbers:
        return TranslatedNumbers(self.text[self.start : self.end], self.is_english)

    @cached_property
    def statements(self) -> list[Statement]:
        return read_statements(self.text, self.start, self.end)

    @cached_property
    def index(self) -> EvidenceIndex:
        return EvidenceIndex(self.statements)

    @cached_property
    def speakers(self) -> list[str]:
        """Empty for prose."""
        return sorted({speaker_name(s.speaker) for s in self.statements if s.speaker})

    @cached_property
    def prose(self) -> str:
        """The source as a summary would word it: a dialogue in the third person."""
        return " ".join(map(third_person, self.statements))

    @cached_property
    def word_pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(plain_words(self.text[self.start : self.end])))

    @property
    def checker_can_read(self) -> bool:
        """An English checker's word on another language is worth nothing."""
        return self.is_english or not self._english_checker

    @cached_property
    def is_english(self) -> bool:
        written = WORD.findall(self.text[self.start : self.end])
        words = [word for word in written if word.isalpha() and not word[0].isupper()]
        known = sum(word in english().ordinary for word in words)
        grammar = sum(word in _ONLY_ENGLISH for word in words)
        return known >= 0.75 * len(words) or grammar >= 0.06 * len(words)
