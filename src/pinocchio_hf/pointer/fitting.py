"""The recipes: a network from nothing, and a head on a pretrained model."""

from collections.abc import Sequence
from typing import Any

import torch
from transformers import AutoTokenizer, TrainerCallback, set_seed

from ..runtime.architectures import input_limit, output_limit
from ..settings import task_defaults
from ..support.prompt import check_prompt
from ..training import Losses, Pair, Training, fine_tune
from .config import PointerGeneratorConfig
from .head import PointerHeadForConditionalGeneration
from .network import PointerGeneratorForConditionalGeneration
from .tokenizer import PointerGeneratorTokenizer


class CoveragePhase(TrainerCallback):
    """Turns a model's coverage on only for the last `share` of the steps, as the paper does."""

    def __init__(self, share: float) -> None:
        if not 0 < share <= 1:
            raise ValueError(f"coverage's share of the steps must be above 0, up to 1, not {share}")
        self.share = share

    def on_step_begin(self, args: Any, state: Any, control: Any, model: Any, **_: Any) -> None:
        model.config.use_coverage = state.global_step + 1 > (1 - self.share) * state.max_steps


def train_pointer_generator(
    pairs: Sequence[Pair], training: Training, coverage_share: float = 0.1, **settings: Any
) -> Losses:
    """`settings` are the config's. The optimiser is Adagrad unless `training` names an `optim`."""
    config = PointerGeneratorConfig(**settings)
    tokenizer = PointerGeneratorTokenizer.from_texts(
        (text for pair in pairs for text in pair),
        config.vocab_size,
        model_max_length=config.max_source_tokens,
    )
    config.vocab_size = len(tokenizer)
    set_seed(training.arguments.get("seed", 0))
    defaults: dict[str, Any] = {"per_device_train_batch_size": 16, "num_train_epochs": 13}
    defaults |= {"max_grad_norm": config.max_grad_norm, "learning_rate": 2e-3}
    optimizer = None
    if "optim" not in training.arguments:
        defaults |= {"learning_rate": config.learning_rate, "lr_scheduler_type": "constant"}
        rate = (defaults | dict(training.arguments))["learning_rate"]
        adagrad = {"lr": rate, "initial_accumulator_value": config.initial_accumulator}
        optimizer = torch.optim.Adagrad, adagrad
    return fine_tune(
        PointerGeneratorForConditionalGeneration(config),
        tokenizer,
        pairs,
        training,
        max_source_tokens=config.max_source_tokens,
        max_target_tokens=config.max_target_tokens,
        about={**settings, "coverage_share": coverage_share},
        defaults=defaults,
        callbacks=[CoveragePhase(coverage_share)] if config.use_coverage else [],
        optimizer=optimizer,
    )


def train_pointer_head(
    backbone: str,
    pairs: Sequence[Pair],
    training: Training,
    prompt: str | None = None,
    max_source_tokens: int = 512,
    max_target_tokens: int = 128,
    **settings: Any,
) -> Losses:
    """`settings` are the config's. `prompt` defaults to the checkpoint's prefix for summaries."""
    check_prompt(prompt)
    set_seed(training.arguments.get("seed", 0))
    # A checkpoint may be stored in half precision, in which small updates are lost.
    model = PointerHeadForConditionalGeneration.from_backbone(backbone, **settings).float()
    if max_source_tokens > (limit := input_limit(model.backbone) or max_source_tokens):
        raise ValueError(f"{backbone} reads at most {limit:,} source tokens")
    if max_target_tokens > (limit := output_limit(model.backbone) or max_target_tokens):
        raise ValueError(f"{backbone} writes at most {limit:,} target tokens")
    prompt = prompt or task_defaults(model, "summarization")[0] + "{text}"
    rate = 1e-3 if model.config.freeze_backbone else 1e-4
    return fine_tune(
        model,
        AutoTokenizer.from_pretrained(backbone),
        [(prompt.replace("{text}", source), target) for source, target in pairs],
        training,
        max_source_tokens=max_source_tokens,
        max_target_tokens=max_target_tokens,
        about=settings,
        defaults={"per_device_train_batch_size": 4, "num_train_epochs": 1, "learning_rate": rate},
    )
