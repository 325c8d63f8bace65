"""Checks that find the token where the model is looking."""

from dataclasses import dataclass

from ...text.lexicon import is_number
from ..checks import Candidate, Check


@dataclass(frozen=True)
class InTopPiece(Check):
    """The most attended piece holds the token."""

    needs_attention = True

    def passes(self, candidate: Candidate) -> bool:
        return candidate.pieces[0][1].contains(candidate.text)


@dataclass(frozen=True)
class InMostPieces(Check):
    """Enough of the five most attended pieces hold the token."""

    count: int = 3
    needs_attention = True

    def passes(self, candidate: Candidate) -> bool:
        return sum(piece.contains(candidate.text) for _, piece in candidate.pieces) >= self.count


@dataclass(frozen=True)
class InWeightyPieces(Check):
    """The pieces that hold the token have more than a share of the five pieces' attention."""

    share: float = 1 / 3
    needs_attention = True

    def passes(self, candidate: Candidate) -> bool:
        held = sum(weight for weight, piece in candidate.pieces if piece.contains(candidate.text))
        return held > self.share * sum(weight for weight, _ in candidate.pieces)


@dataclass(frozen=True)
class SimilarToPiece(Check):
    """The token's embedding is near that of an attended token. Names and numbers never are."""

    threshold: float = 0.15
    needs_attention = True

    def passes(self, candidate: Candidate) -> bool:
        import torch

        word = candidate.text.strip()
        attended = {token for _, piece in candidate.pieces for token in piece.tokens}
        if not attended or word[:1].isupper() or is_number(word):
            return False
        vectors = candidate.embeddings.weight[[candidate.token, *attended]].float()
        return bool(torch.cosine_similarity(vectors[:1], vectors[1:]).max() > self.threshold)
