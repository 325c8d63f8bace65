"""Checks that trust a confident model."""

from dataclasses import dataclass

from ...text.lexicon import stopwords
from ..checks import Candidate, Check


@dataclass(frozen=True)
class LowEntropy(Check):
    """The distribution is sharp, and the token is one of its top two."""

    threshold: float = 1.0

    def passes(self, candidate: Candidate) -> bool:
        return candidate.entropy < self.threshold and candidate.token in candidate.likeliest[:2]


@dataclass(frozen=True)
class PredictionsMatchSource(Check):
    """Of the top ten tokens, the attended pieces hold half as many as are not stop words."""

    needs_attention = True

    def passes(self, candidate: Candidate) -> bool:
        words = [candidate.vocabulary.text(token).strip() for token in candidate.likeliest]
        matches = sum(any(piece.contains(word) for _, piece in candidate.pieces) for word in words)
        return 2 * matches >= sum(word.lower() not in stopwords() for word in words)
