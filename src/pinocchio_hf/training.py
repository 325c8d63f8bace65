"""Training with a Hugging Face `Trainer`: validation, progress, checkpoints and resuming."""

import hashlib
import json
import math
import random
import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm
from transformers import (
    DataCollatorForSeq2Seq,
    PrinterCallback,
    Seq2SeqTrainer,
    Seq2SeqTrainingArguments,
    TrainerCallback,
)

from .training_folder import AlreadyTrained as AlreadyTrained
from .training_folder import TrainingFolder, claim

Pair = tuple[str, str]
_DEFAULTS: dict[str, Any] = {
    "save_steps": 200,
    "save_total_limit": 1,
    "logging_steps": 50,
    "logging_nan_inf_filter": False,
    "prediction_loss_only": True,
    "dataloader_pin_memory": False,
    "disable_tqdm": True,
    "report_to": "none",
    "seed": 0,
}
# These do not change what is learnt, so a resumed run may have others.
_FREE = {"save_steps", "save_total_limit", "logging_steps", "use_cpu", "dataloader_num_workers"}


class Losses(NamedTuple):
    """Validation loss. None if nothing was held out."""

    before: float | None
    after: float | None


@dataclass(frozen=True)
class Training:
    """One run. Started again with the same settings and data, it resumes."""

    output: str | Path
    #: Any of `TrainingArguments`, by name.
    arguments: Mapping[str, Any] = field(default_factory=dict)
    #: The share of the examples that is held out.
    validation: float = 0.05
    #: Replace an earlier run in `output`. A folder that no run made is never written to.
    overwrite: bool = False
    #: Where progress goes. Without it there is none, and cut texts give a warning.
    tell: Callable[[str], None] | None = None

    def run(
        self,
        make_trainer: Callable[[list[Any], list[Any], dict[str, Any]], Any],
        examples: Sequence[Any],
        about: Mapping[str, Any],
        defaults: Mapping[str, Any] | None = None,
        group: Callable[[Any], Any] | None = None,
    ) -> Losses:
        """Train, and save the model in `output`.

        `make_trainer(training examples, held-out examples, arguments)` gives the `Trainer`.
        `examples` and `about` (what else a resumed run must share) must be JSON. `defaults` lie
        under `arguments`. Examples of one `group` stay on one side of the split.
        """
        arguments = _DEFAULTS | dict(defaults or {}) | dict(self.arguments)
        if "output_dir" in arguments:
            raise ValueError("output_dir cannot be set: checkpoints go in the output folder")
        kept, held = split(examples, self.validation, arguments["seed"], group)
        settings = {k: v for k, v in arguments.items() if k not in _FREE} | dict(about)
        settings |= {"validation": self.validation, "data": _digest(examples)}
        with claim(Path(self.output), settings, self.overwrite) as folder:
            trainer = make_trainer(kept, held, arguments | {"output_dir": str(folder.checkpoints)})
            self._say(f"training on {len(kept):,} examples, with {len(held):,} held out")
            return self._train(trainer, folder, bool(held))

    def _train(self, trainer: Any, folder: TrainingFolder, validates: bool) -> Losses:
        trainer.remove_callback(PrinterCallback)
        trainer.add_callback(_Progress(self.tell))

        def validate() -> float | None:
            return trainer.evaluate()["eval_loss"] if validates else None

        checkpoint = folder.last_checkpoint()
        if checkpoint:
            self._say(f"resuming from {checkpoint}")
        else:
            folder.begin(validate())
        trainer.train(resume_from_checkpoint=checkpoint)
        losses = Losses(folder.record["before"], validate())
        folder.finish(trainer.save_model, losses.after)
        if validates:
            self._say(f"validation loss {losses.before:.3f} before, {losses.after:.3f} after")
        self._say(f"saved in {self.output}")
        return losses

    def _say(self, message: str) -> None:
        if self.tell:
            self.tell(message)


def split(
    examples: Sequence[Any], share: float, seed: int, group: Callable[[Any], Any] | None = None
) -> tuple[list[Any], list[Any]]:
    """Examples to train on, never none, and examples to hold out."""
    if not examples:
        raise ValueError("there are no examples to train on")
    if not 0 <= share < 1:
        raise ValueError(f"the validation share must be at least 0 and under 1, not {share}")
    keys = [group(example) for example in examples] if group else range(len(examples))
    distinct = list(dict.fromkeys(keys))
    count = min(math.ceil(share * len(distinct)), len(distinct) - 1)
    held = set(random.Random(seed).sample(distinct, count))
    sides: tuple[list[Any], list[Any]] = [], []
    for key, example in zip(keys, examples, strict=True):
        sides[key in held].append(example)
    return sides


def fine_tune(
    model: Any,
    tokenizer: Any,
    pairs: Sequence[Pair],
    training: Training,
    *,
    max_source_tokens: int = 512,
    max_target_tokens: int = 128,
    about: Mapping[str, Any] | None = None,
    defaults: Mapping[str, Any] | None = None,
    optimizer: tuple[type, dict[str, Any]] | None = None,
    **trainer_options: Any,
) -> Losses:
    """Train `model` in place on (source, target) pairs, and save it with its tokenizer.

    `about` and `defaults` are those of `Training.run`; `optimizer` is a class and its arguments.
    `trainer_options` go to `Seq2SeqTrainer`.
    """
    limits = {"max_source_tokens": max_source_tokens, "max_target_tokens": max_target_tokens}

    def make_trainer(kept: list[Pair], held: list[Pair], arguments: dict[str, Any]) -> Any:
        warn = training.tell or warnings.warn
        features = encode_pairs(tokenizer, kept + held, max_source_tokens, max_target_tokens, warn)
        trainer = Seq2SeqTrainer(
            model,
            Seq2SeqTrainingArguments(**arguments),
            DataCollatorForSeq2Seq(tokenizer, model),
            train_dataset=features[: len(kept)],
            eval_dataset=features[len(kept) :],
            processing_class=tokenizer,
            **trainer_options,
        )
        trainer.optimizer_cls_and_kwargs = optimizer  # Only the base class takes it as an argument.
        return trainer

    about = {"model": model.name_or_path, **limits, **(about or {})}
    return training.run(make_trainer, pairs, about, defaults, group=lambda pair: pair[0])


def encode_pairs(
    tokenizer: Any,
    pairs: Sequence[Pair],
    max_source_tokens: int,
    max_target_tokens: int,
    warn: Callable[[str], None] = warnings.warn,
) -> list[dict[str, Any]]:
    """Features for `DataCollatorForSeq2Seq`. `warn` is told how many texts were cut."""
    features, cut = [], {"sources": 0, "targets": 0}
    for source, target in pairs:
        whole = tokenizer(source, text_target=target, verbose=False)
        feature = dict(whole)
        if len(whole["input_ids"]) > max_source_tokens:
            cut["sources"] += 1
            # Together, since a pointer's labels depend on which words are left in the source.
            feature = dict(
                tokenizer(source, text_target=target, truncation=True, max_length=max_source_tokens,
                          max_target_length=len(whole["labels"]))
            )  # fmt: skip
        cut["targets"] += len(feature["labels"]) > max_target_tokens
        # A cut target has no end token, or the model would learn to stop in mid-sentence.
        features.append(feature | {"labels": feature["labels"][:max_target_tokens]})
    for (name, count), limit in zip(
        cut.items(), (max_source_tokens, max_target_tokens), strict=True
    ):
        if count:
            warn(f"{count:,} of {len(pairs):,} {name} were cut to their first {limit:,} tokens")
    return features


def _digest(examples: Sequence[Any]) -> str:
    digest = hashlib.sha256()
    for example in examples:
        digest.update(json.dumps(example).encode())
    return digest.hexdigest()


class _Progress(TrainerCallback):
    """A bar on a terminal and a line for each log entry. It also stops a run that has diverged."""

    def __init__(self, tell: Callable[[str], None] | None) -> None:
        self._tell = tell

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        hidden = not (self._tell and sys.stderr.isatty())
        self._bar = tqdm(total=state.max_steps, initial=state.global_step, disable=hidden)

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._bar.update()

    def on_log(self, args: Any, state: Any, control: Any, logs: Any, **_: Any) -> None:
        if not math.isfinite(logs.get("loss", logs.get("train_loss", 0))):
            raise ValueError(f"the loss is not finite by step {state.global_step}: lower the rate")
        for key, name in (("loss", "loss"), ("eval_loss", "validation loss")):
            if self._tell and key in logs and 0 < state.global_step < state.max_steps:
                self._tell(
                    f"step {state.global_step:,} of {state.max_steps:,}: {name} {logs[key]:.3f}"
                )

    def on_train_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._bar.close()
