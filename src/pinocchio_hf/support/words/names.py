"""The rule for names: each word is in the source, and words that are joined belong together."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from itertools import pairwise

from ...text.english import english
from ...text.lexicon import TITLES, lemma, stopwords
from ...text.prefixes import Prefixes
from .dates import BEFORE_DATE, CALENDAR, MONTHS, Date
from .name_spans import continues_name, find_names, follows_abbreviation, is_name, starts_sentence
from .name_words import (
    ALSO_SURNAMES,
    FIRST_NAMES,
    INSTITUTIONS,
    NOT_NAMES,
    PARTICLES,
    ROLES,
    SYNONYMS,
)
from .tokens import Token, at
from .violation import Violation

_LONGEST_SKIP = 3  # middle names that may be dropped, plus one
_OPENS_SYNONYM = {name.split()[0] for name in SYNONYMS if " " in name}


class Names:
    def __init__(self, documents: Iterable[tuple[list[Token], list[Date]]]) -> None:
        self._words: set[str] = set()
        self._pairs: set[tuple[str, str]] = set()
        self._roles = set(ROLES)
        self._starts: set[str] = set()  # words that begin a name
        self._named: set[str] = set()  # words that are part of any name
        self._leading: set[str] = set()  # words that have more of their name after them
        self._heads: dict[str, set[str]] = defaultdict(set)  # "bank": the X of each "Bank of X"
        for tokens, dates in documents:
            self._index(tokens)
            months = {date.month for date in dates}
            self._words.update(word for word, month in MONTHS.items() if month in months)
        for title, surname in [pair for pair in self._pairs if pair[0] in TITLES]:
            self._pairs.update((same, surname) for same in SYNONYMS.get(title, ()))
        self._prefixes = Prefixes(self._words | stopwords() | NOT_NAMES)

    def _index(self, tokens: list[Token]) -> None:
        capitals = sum(token.text[0].isupper() for token in tokens)
        uncased = capitals * 50 < len(tokens)
        common, before_particle, words = stopwords(), "", set()
        for before, token in pairwise([at(tokens, -1), *tokens]):
            key = token.key
            if before.text in PARTICLES:
                self._pairs.add((before_particle, key))
            else:
                before_particle = before.key
            if token.kind == "identifier":
                self._words.update(re.findall("[a-z]{3,}", key))
            elif token.kind == "word":
                if token.joined or token.gap.isspace() or follows_abbreviation(before, token):
                    self._pairs.add((before.key, key))
                    if before.key in _OPENS_SYNONYM:
                        self._add_synonyms(f"{before.key} {key}")
                if token.text in ("may", "march") and before.key not in BEFORE_DATE and not uncased:
                    continue
                if uncased or token.text != key or key not in common:
                    words.add(key)
        for key in words:
            self._add_word(key)
        for run in find_names(tokens, uncased, (), finished=True):
            self._index_name([tokens[i].key for i in run])
            if at(tokens, run[0] - 1).key == "of":  # "University of Leeds" is "Leeds University".
                self._pairs.add((tokens[run[-1]].key, at(tokens, run[0] - 2).key))
            if head := _head(tokens, run[0]):
                self._heads[head].add(tokens[run[0]].key)

    def _add_word(self, key: str) -> None:
        self._words.add(key)
        self._add_synonyms(key)
        self._add_synonyms(key.removesuffix("s") if len(key) > 4 else key)
        singular = key.removesuffix("s")
        if singular in english().ordinary or singular in ROLES or singular in CALENDAR:
            self._words.update((singular, f"{singular}s", lemma(key)))
        if len(key) > 6 and key.endswith("ia"):  # "Tasmania" gives "Tasmanian".
            self._words.add(f"{key}n")
        if "'" in key:
            self._words.add(key.replace("'", ""))

    def _add_synonyms(self, name: str) -> None:
        for same in SYNONYMS.get(name, ()):
            words = same.split()
            self._words.update((*words, f"{words[-1]}s"))
            self._pairs.update(pairwise(words))

    def _index_name(self, keys: list[str]) -> None:
        self._named.update(keys)
        for i, key in enumerate(keys):
            later = keys[i + 1 : i + 1 + _LONGEST_SKIP]
            for other in later:
                for same in SYNONYMS.get(key, [key]):
                    self._pairs.update((same, word) for word in SYNONYMS.get(other, [other]))
            if later and key in english().ordinary and ROLES.intersection(later[:2]):
                self._roles.add(key)  # the "Prime" of "Prime Minister"
            if i == 0 or keys[i - 1] in self._roles or keys[i - 1] in TITLES:
                self._starts.update(SYNONYMS.get(key, [key]))
            if later and later[0] not in ROLES:
                self._leading.add(key)

    def violations(
        self, tokens: list[Token], uncased: bool, taken: Container[int], finished: bool
    ) -> Iterator[Violation]:
        for before, token in pairwise(tokens):
            if token.text == "I" and token.spaced and self._is_numbered_higher(before):
                yield Violation(before.start, token.end, "name")
        for run in find_names(tokens, uncased, taken, finished):
            if self._opens_name(tokens, run[0]) and run[0] - 1 not in taken:
                run = [run[0] - 1, *run]
            words = [tokens[i] for i in run]
            keys = [word.key for word in words]
            if not self._words.issuperset(keys) or not self._belong(words, finished):
                kind = "date" if CALENDAR.issuperset(keys) else "name"
                yield Violation(words[0].start, words[-1].end, kind)
            elif not self._fits_head(_head(tokens, run[0]), keys[0]):
                yield Violation(tokens[run[0] - 2].start, words[-1].end, "name")

    def ordinary_in(self, tokens: list[Token], heading: range) -> Iterator[int]:
        """The tokens of a heading that owe their capital to it. One that would stand in the place
        of a surname does not."""
        first = bisect_left(tokens, heading.start, key=lambda token: token.start)
        for i in range(first, bisect_left(tokens, heading.stop, key=lambda token: token.start)):
            token, key, before = tokens[i], tokens[i].key, at(tokens, i - 1)
            if token.text.istitle() and key in english().ordinary:
                named = before.key in FIRST_NAMES or before.key not in english().ordinary
                surname = before.key in TITLES or (named and before.key in self._leading)
                if not (surname and token.spaced) and key not in TITLES and key not in FIRST_NAMES:
                    yield i

    def _is_numbered_higher(self, word: Token) -> bool:
        """Whether an "I" after this word is a wrong numeral, as "War I" is for "War II"."""
        first, *later = ((word.key, numeral) in self._pairs for numeral in ("i", "ii", "iii", "iv"))
        return word.text.istitle() and word.key not in CALENDAR and any(later) and not first

    def _opens_name(self, tokens: list[Token], i: int) -> bool:
        """Whether the ordinary word that opens a sentence is part of the name after it, as the
        source's "Hull City" shows for "Hull United". A "New Leeds boss" is only new."""
        before = at(tokens, i - 1)
        known = (
            before.key in self._leading and before.key != "new" and before.key not in stopwords()
        )
        return known and before.text.istitle() and continues_name(before, tokens[i])

    def _fits_head(self, head: str, key: str) -> bool:
        """The "Bank of Scotland" and "England" do not give a "Bank of England"."""
        known = self._heads.get(head)
        return not known or key in known or (key, head) in self._pairs

    def _belong(self, words: list[Token], finished: bool) -> bool:
        for i, (left, right) in enumerate(pairwise(words)):
            if right.hyphenated or self._may_follow(left.key, right.key):
                continue
            # "Mr John Smith" needs only "John Smith" and "Mr Smith".
            later = words[i + 2 : i + 2 + _LONGEST_SKIP]
            titled = any((left.key, word.key) in self._pairs for word in later)
            if not (left.key in TITLES and right.key in self._leading and (titled or not finished)):
                return False
        return True

    def _may_follow(self, left: str, right: str) -> bool:
        if (left, right) in self._pairs:
            return True
        if left in TITLES:
            return False
        if left in self._roles or right in TITLES:
            return True
        if right in self._roles and right not in ALSO_SURNAMES:
            return True
        if left in CALENDAR or right in CALENDAR:  # "On Monday Smith said"
            return left not in self._leading or left in CALENDAR
        # A place or a party before a whole name: "Briton Ann Lee", "US Treasury".
        if left in SYNONYMS:
            return right in self._starts or right not in self._named
        return right in self._starts and right in self._leading and left not in self._leading

    def may_begin(self, tokens: list[Token], partial: Token, taken: Container[int]) -> bool:
        """Whether a half-written word with a capital can still become an acceptable one."""
        tokens = [*tokens, partial]
        i, begun = len(tokens) - 1, partial.key.partition("'")[0]
        if starts_sentence(tokens, i):
            return (
                self._prefixes.has(begun)
                or english().ordinary_prefixes.has(begun)
                or len(begun) == 1
            )
        if len(begun) == 1 and not partial.text[1:]:
            return True  # "X-ray"
        before = tokens[i - 1]
        if not (
            continues_name(before, partial)
            and i - 1 not in taken
            and is_name(tokens, i - 1, False, True)
        ):
            return self._prefixes.has(begun)
        return any(
            partial.hyphenated
            or self._may_follow(before.key, word)
            or (before.key in TITLES and word in self._leading)
            or word in stopwords()
            or word in NOT_NAMES
            or word in MONTHS
            for word in self._prefixes.completions(begun)
        )


def _head(tokens: list[Token], i: int) -> str:
    """The "bank" of "Bank of England", for the name that starts at token `i`."""
    head, link = at(tokens, i - 2), at(tokens, i - 1)
    if link.text == "of" and link.spaced and head.text.istitle() and head.key in INSTITUTIONS:
        return head.key
    return ""
