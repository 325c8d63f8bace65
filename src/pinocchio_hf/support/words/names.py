"""The rule for names: each word is in the source, and words that are joined belong together."""

import re
from collections.abc import Container, Iterable, Iterator
from itertools import pairwise

from ..lexicon import TITLES, lemma, stopwords
from .dates import BEFORE_DATE, CALENDAR, MONTH_NAMES, MONTHS, Date
from .english import english
from .name_words import AFTER_VERB, COMPASS, FIRST_NAMES, NOT_NAMES, PARTICLES, ROLES, SYNONYMS
from .numerals import NUMBER_WORDS
from .prefixes import Prefixes
from .tokens import Token, at
from .violation import Violation

_BREAK = re.compile(r"""[.!?…:;\n"“‘«(\[•*|—]|\s['`–-]""")
_LONGEST_SKIP = 3  # middle names that may be dropped, plus one


class Names:
    def __init__(self, documents: Iterable[tuple[list[Token], list[Date]]]) -> None:
        self._words: set[str] = set()
        self._pairs: set[tuple[str, str]] = set()
        self._roles = set(ROLES)
        self._full_name_starts: set[str] = set()
        self._leading: set[str] = set()
        for tokens, dates in documents:
            self._index(tokens)
            months = {date.month for date in dates}
            self._words.update(word for word, month in MONTHS.items() if month in months)
        self._prefixes = Prefixes(self._words | stopwords() | NOT_NAMES)

    def _index(self, tokens: list[Token]) -> None:
        capitals = sum(token.text[0].isupper() for token in tokens)
        uncased = capitals * 50 < len(tokens)
        common = stopwords()
        for i, token in enumerate(tokens):
            key, before = token.key, at(tokens, i - 1)
            if token.kind == "identifier":
                self._words.update(re.findall("[a-z]{3,}", key))
            elif token.kind == "word":
                if token.joined or token.gap.isspace() or _shortened(before, token):
                    self._pairs.add((before.key, key))
                    self._add_synonyms(f"{before.key} {key}")
                if token.text in ("may", "march") and before.key not in BEFORE_DATE and not uncased:
                    continue
                if uncased or token.text != key or key not in common:
                    self._add_word(key)
        for run in _runs(tokens, uncased, (), finished=True):
            self._index_name([tokens[i].key for i in run])
            if at(tokens, run[0] - 1).key == "of":  # "University of Leeds" is "Leeds University".
                self._pairs.add((tokens[run[-1]].key, at(tokens, run[0] - 2).key))
        for title, surname in [pair for pair in self._pairs if pair[0] in TITLES]:
            self._pairs.update((same, surname) for same in SYNONYMS.get(title, ()))

    def _add_word(self, key: str) -> None:
        self._words.add(key)
        self._add_synonyms(key)
        self._add_synonyms(key.removesuffix("s") if len(key) > 4 else key)
        singular = key.removesuffix("s")
        if singular in english().ordinary or singular in ROLES or singular in CALENDAR:
            self._words.update((singular, f"{singular}s", lemma(key)))
        if "'" in key:
            self._words.add(key.replace("'", ""))

    def _add_synonyms(self, name: str) -> None:
        for same in SYNONYMS.get(name, ()):
            words = same.split()
            self._words.update((*words, f"{words[-1]}s"))
            self._pairs.update(pairwise(words))

    def _index_name(self, keys: list[str]) -> None:
        for i, key in enumerate(keys):
            later = keys[i + 1 : i + 1 + _LONGEST_SKIP]
            for other in later:
                for same in SYNONYMS.get(key, [key]):
                    self._pairs.update((same, word) for word in SYNONYMS.get(other, [other]))
            if later and key in english().ordinary and ROLES.intersection(later[:2]):
                self._roles.add(key)  # the "Prime" of "Prime Minister"
            if later and (i == 0 or keys[i - 1] in self._roles):
                self._full_name_starts.add(key)
            if later and later[0] not in ROLES:
                self._leading.add(key)

    def violations(
        self, tokens: list[Token], uncased: bool, taken: Container[int], finished: bool
    ) -> Iterator[Violation]:
        for run in _runs(tokens, uncased, taken, finished):
            words = [tokens[i] for i in run]
            keys = [word.key for word in words]
            if not self._words.issuperset(keys) or not self._belong(words, finished):
                kind = "date" if CALENDAR.issuperset(keys) else "name"
                yield Violation(words[0].start, words[-1].end, kind)

    def _belong(self, words: list[Token], finished: bool) -> bool:
        for i, (left, right) in enumerate(pairwise(words)):
            if right.hyphenated or self._may_follow(left.key, right.key):
                continue
            # "Mr John Smith" needs only "John Smith" and "Mr Smith".
            later = words[i + 2 : i + 2 + _LONGEST_SKIP]
            titled = any((left.key, word.key) in self._pairs for word in later)
            awaited = not finished and right.key in self._leading
            if not (left.key in TITLES and (titled or awaited)):
                return False
        return True

    def _may_follow(self, left: str, right: str) -> bool:
        if (left, right) in self._pairs:
            return True
        if left in TITLES:
            return False
        if left in self._roles or right in self._roles or right in TITLES:
            return True
        if left in CALENDAR or right in CALENDAR:  # "On Monday Smith said"
            return left not in self._leading or left in CALENDAR
        # A place or a party before a whole name: "Briton Ann Lee", "US Treasury".
        return left in SYNONYMS or (left not in self._leading and right in self._full_name_starts)

    def may_begin(self, tokens: list[Token], partial: Token, taken: Container[int]) -> bool:
        """Whether a half-written word with a capital can still become an acceptable one."""
        tokens = [*tokens, partial]
        i, begun = len(tokens) - 1, partial.key.partition("'")[0]
        if _starts_sentence(tokens, i):
            return self._prefixes.has(begun) or english().ordinary_prefixes.has(begun)
        before = tokens[i - 1]
        if not (
            _continues(before, partial)
            and i - 1 not in taken
            and _is_name(tokens, i - 1, False, True)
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


def is_lower_case_name(word: str, uncased: bool) -> bool:
    """Where capitals are no guide, any word that English lacks is taken for a name."""
    if word in english().names or (word in MONTH_NAMES and word not in ("may", "march")):
        return True
    unknown = word not in english().ordinary and word not in NOT_NAMES
    return uncased and (
        word in TITLES and word != "miss" or (unknown and word.isascii() and len(word) > 1)
    )


def _runs(
    tokens: list[Token], uncased: bool, taken: Container[int], finished: bool
) -> Iterator[list[int]]:
    """The tokens of each name, without particles such as "van"."""
    run: list[int] = []
    for i, token in enumerate(tokens):
        continues = bool(run) and _continues(tokens[i - 1], token)
        if continues and token.text in PARTICLES:
            continue
        named = token.kind == "word" and i not in taken and _is_name(tokens, i, uncased, finished)
        if run and not (named and continues):
            yield run
            run = []
        if named:
            run.append(i)
    if run:
        yield run


def _is_name(tokens: list[Token], i: int, uncased: bool, finished: bool) -> bool:
    token = tokens[i]
    key = token.key
    if token.kind != "word" or key in NOT_NAMES:
        return False
    if token.text.islower() or token.text == token.text.lower():
        return is_lower_case_name(key, uncased)
    if len(key) > 1 and token.text[1:].lower() != token.text[1:]:
        return True  # "US", "WHO", "iPhone"
    if not _starts_sentence(tokens, i):
        return key not in stopwords() or key in FIRST_NAMES or key in NUMBER_WORDS
    after = at(tokens, i + 1)
    if key in FIRST_NAMES:
        return after.key not in AFTER_VERB and (finished or bool(after.kind))
    if key in COMPASS:
        return after.spaced and after.text.istitle()
    return key not in english().ordinary or (key in TITLES and after.text.istitle())


def _starts_sentence(tokens: list[Token], i: int) -> bool:
    before, token = at(tokens, i - 1), tokens[i]
    if i == 0:
        return True
    return bool(_BREAK.search(token.gap)) and not (
        before.key in TITLES and _shortened(before, token)
    )


def _shortened(before: Token, token: Token) -> bool:
    """Whether the full stop between two words is that of "Mr." or of an initial."""
    return token.gap.strip(" ") == "." and (before.key in TITLES or len(before.key) == 1)


def _continues(before: Token, token: Token) -> bool:
    possessive = before.text[-2:-1] in ("'", "’")
    return not possessive and (token.spaced or token.gap == "-" or _shortened(before, token))
