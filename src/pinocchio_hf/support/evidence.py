"""Finding the few source sentences that a claim rests on."""

import math
from collections import defaultdict
from collections.abc import Iterable

from .lexicon import content_lemmas
from .statements import Statement


class EvidenceIndex:
    def __init__(self, statements: list[Statement]) -> None:
        self._statements = statements
        self._speakers = {w for s in statements for w in content_lemmas(s.speaker or "")}
        self._holders: dict[str, list[Statement]] = defaultdict(list)
        for statement in statements:
            for word in {*map(stem, statement.lemmas)}:
                self._holders[word].append(statement)

    def has(self, word: str) -> bool:
        return stem(word) in self._holders or word in self._speakers

    def ranked(self, words: Iterable[str]) -> list[Statement]:
        """Statements by the weight of these words that they hold. Rare words weigh more."""
        weights: dict[int, float] = defaultdict(float)
        for word in sorted({*map(stem, words)}):
            holders = self._holders.get(word, [])
            for statement in holders:
                weights[statement.index] += 1 / math.sqrt(len(holders))
        order = sorted(weights, key=lambda index: (-weights[index], index))
        return [self._statements[index] for index in order]

    def cover(self, words: Iterable[str], most: int) -> list[Statement]:
        """Greedily, the statements that hold the words, the one that holds most first."""
        wanted, chosen = list(words), list[Statement]()
        while len(chosen) < most and (ranked := self.ranked(wanted)):
            chosen.append(ranked[0])
            wanted = missing(wanted, chosen)
        return chosen


def missing(words: Iterable[str], statements: list[Statement]) -> list[str]:
    held = {stem(word) for statement in statements for word in statement.lemmas}
    return [word for word in words if stem(word) not in held]


def stem(lemma: str) -> str:
    """Crude on purpose: "inspector" should find "inspection", and entailment has the last word."""
    return lemma[:6]
