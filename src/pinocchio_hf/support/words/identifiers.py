"""The rule for codes, versions, links and addresses: the source has the whole of it."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from ...text.english import english
from ...text.lexicon import fold, word_set
from ...text.prefixes import Prefixes
from .dates import Date
from .tokens import Token, at
from .units import SUFFIXES
from .violation import Violation

_STREETS = word_set("street st road rd avenue ave lane drive boulevard blvd terrace crescent")


class Identifiers:
    def __init__(self, documents: Iterable[tuple[list[Token], list[Date]]]) -> None:
        self._known: set[str] = set()
        self._compounds: set[tuple[str, ...]] = set()
        keys: set[str] = set()
        for tokens, dates in documents:
            keys.update(token.key for token in tokens if token.kind == "identifier")
            self._known.update(
                f"{d.year}-{d.month:02}-{d.day:02}" for d in dates if d.year and d.day
            )
            self._compounds.update(_compound_key(tokens, span) for span in _compounds(tokens))
            for number, after in pairwise(tokens):
                if number.kind == "number":
                    self._compounds.add((number.key, after.key))
                    if after.gap == " " and _may_be_unit(after):
                        self._known.add(number.key + after.key)  # "100 Mbps" is "100Mbps".
        self._known.update(spelling for key in keys for spelling in _spellings(key))
        self._prefixes = Prefixes(self._known)

    def violations(self, tokens: list[Token]) -> Iterator[Violation]:
        for token in tokens:
            if token.kind == "identifier" and token.key not in self._known:
                yield Violation(token.start, token.end, "identifier")
        for span in _compounds(tokens):
            if _compound_key(tokens, span) not in self._compounds:
                yield Violation(tokens[span[0]].start, tokens[span[-1]].end, "identifier")

    def __contains__(self, key: str) -> bool:
        return key in self._known

    def may_begin(self, written: str) -> bool:
        return self._prefixes.has(fold(written))


def _may_be_unit(token: Token) -> bool:
    unusual = token.key not in english().ordinary and token.key not in SUFFIXES
    return token.kind == "word" and len(token.key) < 5 and unusual


def _spellings(key: str) -> set[str]:
    bare = re.sub("^https?://", "", key.strip("#")).rstrip("/")
    spellings = {key, bare, bare.removeprefix("www."), re.sub(r"^v(?=\d+\.)", "", bare)}
    if re.fullmatch(r"[a-z]+-?\d+", bare):
        plain = bare.replace("-", "")
        spellings |= {plain, re.sub(r"(?=\d)", "-", plain, count=1), f"#{plain}", f"#{plain}#"}
    elif re.fullmatch(r"[\d.]+", bare):
        spellings.add(f"v{bare}")
    return spellings


def _compounds(tokens: list[Token]) -> Iterator[range]:
    """Identifiers with spaces inside: "12 Mill Lane", and each two groups of "020 7946 0958"."""
    for i, token in enumerate(tokens):
        if token.kind != "number" or not token.key.isdecimal():
            continue
        after = at(tokens, i + 1)
        if after.gap == " " and after.key.isdecimal() and min(len(token.key), len(after.key)) > 2:
            yield range(i, i + 2)
        for j in range(i + 1, i + 5):
            if not (at(tokens, j).spaced and tokens[j].text.istitle()):
                break
            if j > i + 1 and tokens[j].key in _STREETS:
                yield range(i, j + 1)
                break


def _compound_key(tokens: list[Token], span: range) -> tuple[str, ...]:
    return tokens[span[0]].key, tokens[span[1]].key
