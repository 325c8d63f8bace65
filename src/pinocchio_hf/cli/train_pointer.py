"""`pinocchio-hf train pointer` and `pinocchio-hf train head`."""

from argparse import Namespace
from dataclasses import replace

from ..pointer.fitting import train_pointer_generator, train_pointer_head
from ..training import Pair
from .loading import given
from .options.train import NETWORK_OPTIONS
from .train import read_examples, training_from

_LENGTHS = ("max_source_tokens", "max_target_tokens")


def train_pointer(args: Namespace) -> None:
    training = training_from(args)
    if args.optimizer == "adam":
        training = replace(training, arguments={"optim": "adamw_torch", **training.arguments})
    train_pointer_generator(
        _pairs(args),
        training,
        use_pointer=not args.no_pointer,
        use_coverage=not args.no_coverage,
        **given(args, *NETWORK_OPTIONS, *_LENGTHS, "coverage_weight"),
    )


def train_head(args: Namespace) -> None:
    train_pointer_head(
        args.model,
        _pairs(args),
        training_from(args),
        freeze_backbone=not args.unfreeze,
        use_coverage=not args.no_coverage,
        **given(args, "prompt", *_LENGTHS, "coverage_weight"),
    )


def _pairs(args: Namespace) -> list[Pair]:
    examples = read_examples(args, [args.column, args.reference_column])
    return [(source, reference) for source, reference in examples]
