"""The paper's recipes for the ranker (appendix D.3) and the describer (D.4)."""

from collections.abc import Sequence
from statistics import StatisticsError, linear_regression
from typing import Any

import torch

from ..training import Losses, Pair, Training, fine_tune
from .dataset import ScoredPassage
from .loading import load
from .prompts import MAX_SOURCE_TOKENS

RANKER_BASE, DESCRIBER_BASE = "allenai/scibert_scivocab_uncased", "facebook/bart-large"
# AdamW, with a rate that rises and then falls in straight lines: the slanted triangle.
_OPTIMISER = {"learning_rate": 5e-5, "weight_decay": 0.01, "warmup_steps": 0.1}
# One batch of 8 has the gradient of the paper's 8 accumulated batches of 1.
_RANKER = _OPTIMISER | {"num_train_epochs": 3, "per_device_train_batch_size": 8}
_DESCRIBER = _OPTIMISER | {
    "num_train_epochs": 10,
    "per_device_train_batch_size": 4,
    "per_device_eval_batch_size": 4,
    "gradient_accumulation_steps": 8,
}
# With fewer pairs, the paper's 500 steps of warm-up would be over a tenth of the run.
_PAIRS_FOR_FULL_WARMUP = 16_000
_MAX_TARGET_TOKENS = 500
_CALIBRATION_EXAMPLES = 120


def train_ranker(
    examples: Sequence[ScoredPassage], training: Training, model: str = RANKER_BASE
) -> Losses:
    """Regress a `CrossEncoder` on ROUGE-L. A concept's examples stay on one side of the split."""
    from datasets import Dataset
    from sentence_transformers.cross_encoder import (
        CrossEncoderTrainer,
        CrossEncoderTrainingArguments,
        losses,
    )

    def table(rows: list[ScoredPassage]) -> Any:
        return Dataset.from_list([row._asdict() for row in rows]) if rows else None

    def make_trainer(kept: list[Any], held: list[Any], arguments: dict[str, Any]) -> Any:
        device = "cpu" if arguments.get("use_cpu") else None
        ranker = load("ranker", model, device, num_labels=1, activation_fn=torch.nn.Identity())
        _calibrate(ranker, kept[:_CALIBRATION_EXAMPLES])
        return CrossEncoderTrainer(
            ranker,
            CrossEncoderTrainingArguments(**arguments),
            train_dataset=table(kept),
            eval_dataset=table(held),
            loss=losses.MSELoss(ranker),
        )

    return training.run(make_trainer, examples, {"model": model}, _RANKER, lambda row: row.query)


@torch.no_grad()
def _calibrate(ranker: Any, sample: list[ScoredPassage]) -> None:
    """Put the output on ROUGE's scale, or a search model's first steps undo what it knows."""
    scores = ranker.predict([row[:2] for row in sample], batch_size=8, show_progress_bar=False)
    try:
        slope, intercept = linear_regression(scores.tolist(), [row.label for row in sample])
    except StatisticsError:
        return  # One example, or all scored alike.
    *_, head = (layer for layer in ranker.modules() if isinstance(layer, torch.nn.Linear))
    # A new head is on a small scale already, and magnifying it would only magnify dropout.
    if head.bias is not None and abs(slope) < 1:
        head.weight.mul_(slope)
        head.bias.mul_(slope).add_(intercept)


def train_describer(
    pairs: Sequence[Pair], training: Training, model: str = DESCRIBER_BASE
) -> Losses:
    """Fine-tune on the pairs, and keep the checkpoint with the lowest validation loss."""
    recipe: dict[str, Any] = dict(_DESCRIBER)
    if len(pairs) >= _PAIRS_FOR_FULL_WARMUP:
        recipe["warmup_steps"] = 500
    if training.validation and len({source for source, _ in pairs}) > 1:
        steps = training.arguments.get("save_steps")
        when = "steps" if steps else "epoch"
        recipe |= {"eval_strategy": when, "save_strategy": when, "eval_steps": steps}
        recipe["load_best_model_at_end"] = True
    return fine_tune(
        load("model", model, dtype="float32"),
        load("tokenizer", model),
        pairs,
        training,
        max_source_tokens=MAX_SOURCE_TOKENS,
        max_target_tokens=_MAX_TARGET_TOKENS,
        defaults=recipe,
    )
