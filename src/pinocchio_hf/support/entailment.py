"""The entailment model."""

import threading
from functools import lru_cache
from os import PathLike
from typing import Any, TypeVar

from .questions import Asking, Question

T = TypeVar("T")
_SUPPORT_LABELS = ("entailment", "entailed", "entail", "supported", "consistent")
# The vocabulary sizes of English BERT, ALBERT, RoBERTa and BART, ModernBERT, T5 and DeBERTa-v3.
_ENGLISH_VOCABULARIES = (28_996, 30_522, 30_000, 50_265, 50_368, 32_128, 128_100)
_BATCH_SIZE = {"cpu": 4}


class Checker:
    """A `CrossEncoder` that gives the probability that a premise entails a claim."""

    def __init__(self, encoder: Any) -> None:
        self._encoder = encoder
        self._label = _support_label(encoder.config.id2label)
        self.reads_only_english = getattr(encoder.config, "vocab_size", 0) in _ENGLISH_VOCABULARIES
        # A tokenizer that pads and truncates cannot be shared by threads.
        self._lock = threading.Lock()

    def answer(self, groups: list[list[Question]]) -> list[list[float]]:
        distinct = list(dict.fromkeys(question for group in groups for question in group))
        scores = dict(zip(distinct, self._predict(distinct), strict=True))
        return [[scores[question] for question in group] for group in groups]

    def run(self, task: Asking[T]) -> T:
        try:
            questions = next(task)
            while True:
                questions = task.send(self.answer([questions])[0])
        except StopIteration as end:
            return end.value

    def _predict(self, questions: list[Question]) -> list[float]:
        import torch

        if not questions:
            return []
        with self._lock:
            logits = self._encoder.predict(
                [tuple(question) for question in questions],
                batch_size=_BATCH_SIZE.get(self._encoder.device.type, 64),
                activation_fn=torch.nn.Identity(),
                convert_to_tensor=True,
                show_progress_bar=False,
            ).float()
        scores = logits.sigmoid() if logits.dim() == 1 else logits.softmax(-1)[:, self._label]
        return scores.tolist()


def load_checker(checker: Any, device: Any = None, precision: str | None = None) -> Checker:
    """`checker` is a model's name, a folder, or a `CrossEncoder`, which is used as it is."""
    if isinstance(checker, str | PathLike):
        return _load(str(checker), None if device is None else str(device), precision)
    return Checker(checker)


@lru_cache(maxsize=2)
def _load(name: str, device: str | None, precision: str | None) -> Checker:
    from sentence_transformers import CrossEncoder

    from ..runtime.constant_inputs import remember_position_projections
    from ..runtime.linear import accelerate_linear_layers

    try:
        # Checkpoints stored in float16 would otherwise run in it, slowly, on a CPU.
        encoder = CrossEncoder(name, device=device, model_kwargs={"dtype": "float32"})
    except (OSError, ValueError) as error:
        raise OSError(f"cannot load the checker {name}: {error}") from error
    accelerate_linear_layers(encoder, precision)
    remember_position_projections(encoder)
    return Checker(encoder)


def _support_label(labels: dict[int, str]) -> int:
    for index, label in labels.items():
        if label.lower() in _SUPPORT_LABELS or len(labels) == 1:
            return int(index)
    raise ValueError(
        f"the checker's labels are {', '.join(labels.values())}: "
        "name the one for support 'entailment' in its config's id2label"
    )
