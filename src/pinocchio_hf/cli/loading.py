"""From options to a policy, generation settings and a pipeline."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from ..policy import Policy
from .options.groups import GENERATION
from .terminal import first_line


def given(args: Namespace, *names: str) -> dict[str, Any]:
    """The options that were set, so that the library's defaults serve for the rest."""
    values = {name: getattr(args, name) for name in names}
    return {k: tuple(v) if isinstance(v, list) else v for k, v in values.items() if v is not None}


def policy_from(args: Namespace, name: str | None) -> Policy:
    changes = given(args, "strictness", "checker", "allow", "max_sentences")
    return Policy.named(Policy() if name is None else name, **changes)


def generation_from(args: Namespace) -> dict[str, Any]:
    """Checked here: otherwise a mistyped setting would fail every row, one at a time."""
    from transformers import GenerationConfig

    settings = given(args, *GENERATION) | dict(args.generate or ())
    if unknown := settings.keys() - vars(GenerationConfig()).keys():
        raise ValueError(f"unknown generation setting {min(unknown)!r}")
    if settings.get("num_return_sequences", 1) != 1:
        raise ValueError("the command gives one summary a row: drop num_return_sequences")
    return settings


def load_pipeline(args: Namespace, policy: Policy, sharing: Any = None) -> Any:
    """With `sharing`, another pipeline, the new one uses its weights."""
    from ..pipelines.factory import pipeline

    options = given(args, "model", "prompt", "precision", "device", "dtype", "batch_size")
    if sharing:
        options |= {"model": sharing.model, "tokenizer": sharing.tokenizer}
    else:
        options |= given(args, "adapter")
    prepare_to_load(args)
    try:
        return pipeline("summarization", policy=policy, truncation=args.truncation, **options)
    except OSError as error:
        # The Hub's own message often leaves out what it was asked for.
        model = args.model or "the default model"
        raise OSError(f"cannot set up {model}: {first_line(error)}") from error


def prepare_to_load(args: Namespace) -> None:
    import torch
    from transformers.utils import logging

    if args.device is not None:
        try:
            torch.empty(0, device=args.device)
        except (RuntimeError, AssertionError) as error:
            raise ValueError(f"cannot use --device {args.device}: {first_line(error)}") from error
    if not sys.stderr.isatty():
        logging.disable_progress_bar()


def run_pipeline(
    summarize: Any, texts: Sequence[str | list[str]], seed: int, **settings: Any
) -> list[Any]:
    """Seeded for each batch, so that a resumed job samples as an unbroken one does."""
    from transformers import set_seed

    set_seed(seed)
    return summarize(texts, on_error="record", **settings)
