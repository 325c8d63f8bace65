"""The interface of a token check."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

if TYPE_CHECKING:
    from torch import Tensor

    from ..runtime.decoder import Prediction
    from .encoded import Piece
    from .source import Source
    from .vocabulary import Vocabulary


class Check(ABC):
    """A yes-or-no question about one candidate token.

    Subclass it as a frozen dataclass, so that a policy holding it can be compared and saved.
    """

    registry: ClassVar[dict[str, type["Check"]]] = {}
    #: Whether it reads `attention` or `pieces`, which not every architecture can give.
    needs_attention: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        Check.registry[cls.__name__] = cls

    @property
    def name(self) -> str:
        return type(self).__name__

    def load(self) -> None:  # noqa: B027
        """Load any model that `passes` needs, so that a failure comes before decoding starts."""

    @abstractmethod
    def passes(self, candidate: "Candidate") -> bool: ...


@dataclass
class Candidate:
    """A token that the model may write after `prefix`, with the model's state at that point."""

    token: int
    prefix: tuple[int, ...]
    source: "Source"
    vocabulary: "Vocabulary"
    prediction: "Prediction"
    #: The model's input embedding layer.
    embeddings: Any

    @property
    def text(self) -> str:
        """The token's own text, with a leading space if it starts a word."""
        return self.vocabulary.text(self.token)

    @cached_property
    def output(self) -> str:
        """The text written so far, with this token."""
        return self.vocabulary.decode((*self.prefix, self.token))

    @property
    def entropy(self) -> float:
        """Of the model's raw next-token distribution, in nats."""
        return self.prediction.entropy or 0.0

    @property
    def likeliest(self) -> list[int]:
        """The model's ten likeliest next tokens, best first."""
        return self.prediction.likeliest

    @property
    def attention(self) -> "Tensor | None":
        """The last decoder layer's cross-attention: (head, encoder position)."""
        return self.prediction.attention

    @cached_property
    def pieces(self) -> list[tuple[float, "Piece"]]:
        """The weight and piece of source at the peak of the five sharpest heads, sharpest first."""
        peaks = sorted(self.prediction.peaks, reverse=True)[:5]
        return [(weight, self.source.encoded.piece(position)) for weight, position in peaks]
