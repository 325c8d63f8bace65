"""`pinocchio-hf train`: what the kinds of model share."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import fields
from importlib import import_module
from typing import TYPE_CHECKING

from .options.train import TRAINER_OPTIONS
from .reading import read_rows
from .terminal import first_line, tell

if TYPE_CHECKING:
    from ..training import Training

_HOMES = {
    "pointer": ".train_pointer",
    "head": ".train_pointer",
    "ranker": ".train_concepts",
    "describer": ".train_concepts",
}


def run(args: Namespace) -> int:
    if args.kind == "checker":  # It has no Trainer, and so needs no accelerate.
        from .train_checker import train_checker

        return train_checker(args)

    from transformers import set_seed
    from transformers.utils import is_accelerate_available, logging

    from ..training import AlreadyTrained

    if not is_accelerate_available():
        raise ImportError("training needs accelerate: pip install '.[all]'")
    # Each checkpoint would draw a bar of its own.
    logging.disable_progress_bar()
    set_seed(args.seed)
    try:
        getattr(import_module(_HOMES[args.kind], __package__), f"train_{args.kind}")(args)
    except AlreadyTrained as finished:
        tell(str(finished))
    return 0


def training_from(args: Namespace) -> "Training":
    """The run that the shared options describe."""
    from transformers import TrainingArguments

    from ..training import Training

    values = {name: getattr(args, option) for option, (name, *_) in TRAINER_OPTIONS.items()}
    arguments = {name: value for name, value in values.items() if value is not None}
    arguments |= {"seed": args.seed, "use_cpu": args.cpu} | dict(args.set or ())
    if unknown := arguments.keys() - {field.name for field in fields(TrainingArguments)}:
        raise ValueError(f"unknown training argument {min(unknown)!r}")
    try:
        TrainingArguments(**arguments)
    except (TypeError, ValueError) as error:
        raise ValueError(f"bad training argument: {first_line(error)}") from error
    return Training(args.output, arguments, args.validation, args.overwrite, tell)


def read_examples(args: Namespace, columns: Sequence[str]) -> list[tuple[str, ...]]:
    """The texts of each row. Bad rows are left out, and counted."""
    rows = read_rows(args, columns)
    if bad := [row for row in rows if row.error]:
        tell(f"left out {len(bad):,} of {len(rows):,} rows, first {bad[0].where}: {bad[0].error}")
    return [row.texts for row in rows if not row.error]
