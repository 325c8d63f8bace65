"""Finding sentences by their words."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from .lexicon import content_lemmas, fold
from .outline import Statement, together

_CITATION = re.compile(r" ?\[\^?\d{1,3}\]")
_SIGNS = re.compile(
    r"[^\W_]+|[<>≤≥≠=+?%£$€¥^\u2600-\u27bf\u2b1c\U0001f300-\U0001faff]"
    r"|(?<!\w)-(?=\d)|(?<=\d)[.,](?=\d)|[()](?=\d)"
)


class WordIndex:
    def __init__(self, statements: list[Statement]) -> None:
        self._statements = statements

    @cached_property
    def _holders(self) -> dict[str, list[Statement]]:
        holders = defaultdict(list)
        for statement in self._statements:
            for word in _stems(statement):
                holders[word].append(statement)
        return dict(holders)

    @cached_property
    def _by_wording(self) -> dict[str, list[Statement]]:
        found = defaultdict(list)
        for run in together(self._statements):
            for statement in run:
                found[wording(statement.text)].append(statement)
            if len(run) > 1:  # A summary's quotation is one claim, found by its first sentence.
                found[wording(" ".join(each.text for each in run))].append(run[0])
        return dict(found)

    def has(self, word: str) -> bool:
        return stem(word) in self._holders

    def worded_as(self, text: str) -> list[Statement]:
        return self._by_wording.get(wording(text), [])

    def weights(self, words: Iterable[str]) -> dict[Statement, float]:
        """For each statement, the share of these words that it holds. Rare words weigh more."""
        weights: dict[Statement, float] = defaultdict(float)
        holders = [self._holders.get(word, []) for word in sorted({*map(stem, words)})]
        total = sum(1 / math.sqrt(len(each) or 1) for each in holders)
        for each in holders:
            for statement in each:
                weights[statement] += 1 / math.sqrt(len(each)) / total
        return weights

    def ranked(self, words: Iterable[str]) -> list[Statement]:
        weights = self.weights(words)
        return sorted(weights, key=lambda statement: (-weights[statement], statement.index))

    def cover(self, words: Iterable[str], most: int) -> list[Statement]:
        """Greedily, the statements that hold the words, the one that holds most first."""
        wanted, chosen = list(words), list[Statement]()
        while len(chosen) < most and (ranked := self.ranked(wanted)):
            chosen.append(ranked[0])
            wanted = missing(wanted, chosen)
        return chosen


def missing(words: Iterable[str], statements: list[Statement]) -> list[str]:
    held = {word for statement in statements for word in _stems(statement)}
    return [word for word in words if stem(word) not in held]


def stem(lemma: str) -> str:
    """Crude on purpose: "inspector" should find "inspection", and a model has the last word."""
    return lemma[:6]


def wording(text: str) -> str:
    """The same for two sentences that differ only in case and in marks that change no meaning."""
    return " ".join(_SIGNS.findall(fold(_CITATION.sub("", text))))


def _stems(statement: Statement) -> set[str]:
    """A sentence is also about its speaker, and about what its nearest heading names."""
    words = {*statement.lemmas, *content_lemmas(statement.speaker or "")}
    return {*map(stem, words.union(*(each.lemmas for each in statement.headings[-1:])))}
