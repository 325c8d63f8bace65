"""A concept's names, and how to find them in a text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..text.english import english
from ..text.lexicon import WORD, lemma

LONGEST_NAME, MOST_ALIASES = 200, 50
_WORD_OF_NAME = re.compile(r"[^\s‐–/-]+")


@dataclass(frozen=True)
class Names:
    concept: str
    aliases: tuple[str, ...] = ()

    @classmethod
    def given(cls, concept: str, aliases: Sequence[str] = ()) -> "Names":
        if isinstance(aliases, str):
            raise ValueError("aliases must be a list of strings, not one string")
        if len(aliases := list(aliases)) > MOST_ALIASES:
            raise ValueError(f"there are {len(aliases)} aliases; the limit is {MOST_ALIASES}")
        for name in (concept, *aliases):
            if not isinstance(name, str) or not WORD.search(name) or len(name) > LONGEST_NAME:
                raise ValueError(
                    f"a concept or an alias must be a name of up to {LONGEST_NAME} characters, "
                    f"not {name!r:.60}"
                )
        first, *others = (" ".join(name.split()) for name in (concept, *aliases))
        return cls(first).with_aliases(others)

    @cached_property
    def pattern(self) -> str:
        """Any name, in any case, singular or plural, with hyphens or spaces between its words."""
        names = sorted([self.concept, *self.aliases], key=len, reverse=True)
        return rf"(?<![^\W_])(?:{'|'.join(map(_spellings, names))})(?![^\W_]|\+\+)"

    def is_in(self, text: str) -> bool:
        return re.search(self.pattern, text) is not None

    def is_one(self, text: str) -> bool:
        return re.fullmatch(self.pattern, text) is not None

    def with_aliases(self, others: Iterable[str]) -> "Names":
        names = self
        for alias in others:
            if len(names.aliases) < MOST_ALIASES and not names.is_one(alias):
                names = Names(self.concept, (*names.aliases, alias))
        return names

    def __str__(self) -> str:
        return self.concept + (f" ({', '.join(self.aliases)})" if self.aliases else "")


def is_acronym(name: str) -> bool:
    return " " not in name and sum(map(str.isupper, name)) >= 2


def is_plural(name: str) -> bool:
    return name.endswith("s") and not name.endswith(("ss", "is", "us", "ics", "bias", "Bayes"))


def singular(name: str) -> str:
    return name.removesuffix("s") if is_acronym(name) else name


def _spellings(name: str) -> str:
    *words, last = _WORD_OF_NAME.findall(name)
    # "CAT" is not "cat", but "BERT" is "bert".
    if not words and is_acronym(last) and (len(last) < 3 or _is_word(singular(last).lower())):
        return re.escape(singular(last)) + "s?"
    stem = lemma(singular(last)) if last.endswith("s") else last
    plural = re.sub("(?<=[^aeiou])y$", "ie", re.sub("is$", "e", stem)) + "s"
    forms = [plural, f"{stem}es", f"{stem}s", last, stem]
    if is_plural(last) and stem == last.lower():
        forms.append(last[:-1])  # The lemma table lacks technical words: "embeddings".
    ending = "|".join(map(re.escape, dict.fromkeys(forms)))
    return "(?i:" + "[ ‐–/-]{0,3}".join([*map(re.escape, words), f"(?:{ending})"]) + ")"


def _is_word(word: str) -> bool:
    return word in english().ordinary
