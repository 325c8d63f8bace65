"""The eight checks of PINOCCHIO's appendix D.1 (King et al. 2022)."""

from .attribution import InMostPieces, InTopPiece, InWeightyPieces, SimilarToPiece
from .common_words import MaskedModelGuess, Stopword
from .confidence import LowEntropy, PredictionsMatchSource

__all__ = [
    "InMostPieces",
    "InTopPiece",
    "InWeightyPieces",
    "LowEntropy",
    "MaskedModelGuess",
    "PredictionsMatchSource",
    "SimilarToPiece",
    "Stopword",
]
