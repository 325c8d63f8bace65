"""One source text and the indexes of it, each built once and only if it is used."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from .encoded import EncodedSource
from .evidence import EvidenceIndex
from .language import is_english, is_foreign
from .lexicon import WORD, plain_words
from .speech import speaker_name, third_person
from .statements import Statement, read_statements
from .translated import TranslatedNumbers
from .words import WordRules

MAX_CHARACTERS = 2_000_000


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

    def checker_can_read(self, *sentences: str) -> bool:
        """An English checker's word on another language is worth nothing."""
        return not self._english_checker or self.reads_as_english(*sentences)

    def reads_as_english(self, *sentences: str) -> bool:
        """An English source may still quote another language, or be summarised in one."""
        return self.is_english and not any(map(is_foreign, sentences))

    @cached_property
    def is_english(self) -> bool:
        return is_english(self.text[self.start : self.end])

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(WORD.findall(self.text[self.start : self.end].lower()))
