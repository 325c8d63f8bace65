"""The cross-encoder that scores a passage against a concept's names."""

import threading
from collections.abc import Sequence
from typing import Any

from .names import Names

# A tokenizer that pads and truncates cannot be shared by threads.
_LOCK = threading.Lock()


def query(names: Names) -> str:
    """A question, so that a search model ranks usefully before it is trained on descriptions."""
    return f"What is {names}?"


def score_texts(ranker: Any, names: Names, texts: Sequence[str]) -> list[float]:
    import torch

    with _LOCK:
        scores = ranker.predict(
            [(query(names), text) for text in texts],
            batch_size=8 if ranker.device.type == "cpu" else 64,
            activation_fn=torch.nn.Identity(),
            convert_to_tensor=True,
            show_progress_bar=False,
        )
    if scores.dim() != 1:
        raise ValueError(f"a ranker must give one score, and this gives {scores.shape[-1]}")
    return scores.tolist()
