"""Small counts in words, of things that a source lists and does not count."""

import re
from collections import Counter

from ...text.lexicon import lemma, stopwords, word_set
from .quantities import BARE, COUNT, ORDINAL, Quantity
from .tokens import Token, at

_LARGEST = 10
_DEFINITE = word_set("the these those all his her its their our your")
_ITEM = r"[^\s,.;:]{1,30}+(?: (?!and |or )[^\s,.;:]{1,30}+){0,3}+"
_LAST_ITEMS = re.compile(rf", {_ITEM},? (?:and|or) ")
_EARLIER_ITEM = re.compile(rf", {_ITEM}\Z")
_LABEL = re.compile(r"^[^\n:;]{1,40}(?=: )", re.MULTILINE)


class Counts:
    def __init__(self) -> None:
        self._counted: set[tuple[bool, str]] = set()  # "is a rank", and a word after the number
        self._lengths: set[int] = set()

    def index(self, text: str, tokens: list[Token], quantities: list[Quantity]) -> None:
        for quantity in quantities:
            if quantity.readings[0][1] in (COUNT, BARE, ORDINAL):
                self._counted.update(_counted(tokens, quantity))
        records = Counter(_LABEL.findall(text))
        self._lengths.update(n for n in records.values() if n > 1)
        self._lengths.update(_series_length(text, last) for last in _LAST_ITEMS.finditer(text))

    def allows(self, text: str, tokens: list[Token], quantity: Quantity, finished: bool) -> bool:
        """ "The four plans", "two of them" and "the first offer" pick out things already known.
        Any other count needs a list of that length. A figure of the source overrules both."""
        value, unit = quantity.readings[0]
        if not is_small_count(tokens, quantity) or unit not in (COUNT, BARE, ORDINAL):
            return False
        if not self._counted.isdisjoint(_counted(tokens, quantity)):
            return False
        start, after = tokens[quantity.first].start, at(tokens, quantity.stop)
        before = "".join(text[max(0, start - 8) : start].lower().split()[-1:])
        if unit == ORDINAL:
            return value <= 2 and before == "the" and after.key != "time"
        partitive = after.key == "of" or (not finished and not after.kind)
        definite = before in _DEFINITE or before.endswith(("'s", "’s"))
        return partitive or definite or value in self._lengths


def is_small_count(tokens: list[Token], quantity: Quantity) -> bool:
    alone = quantity.stop == quantity.first + 1 and tokens[quantity.first].kind == "word"
    return alone and 0 < quantity.numeral.value <= _LARGEST


def _counted(tokens: list[Token], quantity: Quantity) -> list[tuple[bool, str]]:
    """The first two words after a number, of which one is likely what it counts."""
    words: list[str] = []
    for token in tokens[quantity.stop : quantity.stop + 4]:
        if not token.joined or (token.key in stopwords() and words):
            break
        if token.kind == "word" and token.key not in stopwords():
            words.append(token.key)
    return [(quantity.numeral.ordinal, lemma(word)) for word in words[:2]]


def _series_length(text: str, last: re.Match[str]) -> int:
    length, end = 3, last.start()
    while length <= _LARGEST and (item := _EARLIER_ITEM.search(text, max(0, end - 80), end)):
        length, end = length + 1, item.start()
    return length
