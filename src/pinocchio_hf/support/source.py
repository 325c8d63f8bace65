"""One source text and the indexes of it, each built once and only if it is used."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import pairwise

from ..aliases import Span
from ..text.document import Document, read
from ..text.language import is_english
from ..text.lexicon import WORD, plain_words
from ..text.outline import Statement
from ..text.passages import passages_in
from ..text.rendering import render
from .encoded import EncodedSource
from .speech import speaker_name, third_person
from .translated import TranslatedNumbers
from .words import Violation, WordRules


class Source:
    #: Set when the source is a model's input.
    encoded: EncodedSource

    def __init__(self, text: str, allow: Sequence[str] = (), span: Span | None = None) -> None:
        """`span` is the part of the text that counts as evidence, if not all of it does."""
        self._given, self.text, self.allow = text, str(text), tuple(allow)
        self.start, self.end = span or (0, len(text))
        self._cited: dict[frozenset[int], Source] = {}

    @cached_property
    def document(self) -> Document:
        return read(self._given, (self.start, self.end))

    @property
    def statements(self) -> list[Statement]:
        return self.document.statements

    @property
    def is_english(self) -> bool:
        return self.document.is_english

    @property
    def passages(self) -> list[Span]:
        """Found without reading the document, which not every policy needs."""
        return [span for number, span in passages_in(self._given, self.start, self.end) if number]

    def passages_of(self, evidence: Iterable[Span]) -> list[int]:
        return sorted({n for start, _ in evidence if (n := self.document.passage_at(start))})

    def cited(self, numbers: Collection[int]) -> "Source":
        """These passages alone. A source that has none is cited whole by any number."""
        if not (numbers and self.document.passages):
            return self
        if (key := frozenset(numbers)) not in self._cited:
            self._cited[key] = Source(self.text, self.allow)
            are_there = key <= self.document.passages.keys()
            self._cited[key].document = self.document.within(key if are_there else ())
        return self._cited[key]

    @cached_property
    def word_rules(self) -> WordRules:
        return WordRules(self._words_shown, self.allow, english=self.is_english)

    @cached_property
    def _rules_for_any_language(self) -> WordRules:
        return WordRules(self._words_shown, self.allow, english=False)

    @cached_property
    def _words_shown(self) -> str:
        return render(self.statements, numbered=False).text

    def violations(self, text: str) -> list[Violation]:
        """An English source may be summarised in another language, whose nouns are no names."""
        broken = self.word_rules.violations(text)
        if broken and self.is_english and not is_english(text):
            return self._rules_for_any_language.violations(text)
        return broken

    @cached_property
    def translated_numbers(self) -> TranslatedNumbers:
        text = self.text[self.start : self.end]
        return TranslatedNumbers(text, is_english(text))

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
        return frozenset(pairwise(plain_words(self._words_shown)))

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(WORD.findall(self._words_shown.lower()))
