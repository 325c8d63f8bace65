"""What Whisper's features and first prediction say about whether anyone speaks."""

from typing import Any, NamedTuple

from torch import Tensor

from ..aliases import Tokens
from .decoder import Prediction

_FRAMES_PER_SECOND = 100
# A feature is (log10(power) + 4) / 4, so 0.025 is one decibel.
_ABOVE_FLOOR = 0.025 * 6


class Sound(NamedTuple):
    #: How long the window has any sound. Noise counts, since speech may lie under it.
    seconds: float
    #: The model's own probability that nobody speaks.
    no_speech: float


def listen(
    features: Tensor | None, start: Tokens, known: dict[Tokens, Prediction], config: Any
) -> Sound:
    """Call it while the logits of the decoder's prompt are still there."""
    opening = len(start) - start[::-1].index(config.decoder_start_token_id)
    logits = known[start[:opening]].logits
    assert logits is not None
    # Whisper's vocabularies name this token differently, but all have it in this place.
    marker = getattr(config, "no_timestamps_token_id", None)
    no_speech = 0.0 if marker is None else float(logits.float().softmax(-1)[marker - 1])
    if features is None:
        return Sound(float("inf"), no_speech)
    audible = features.amax(0) > features.min() + _ABOVE_FLOOR
    return Sound(int(audible.sum()) / _FRAMES_PER_SECOND, no_speech)
