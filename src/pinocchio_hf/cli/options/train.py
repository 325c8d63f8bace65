"""The options of `pinocchio-hf train`."""

import math
from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from .groups import FORMATS, add_header_line
from .train_checker import add_checker_options
from .train_concepts import add_describer_options, add_ranker_options
from .values import encoding, positive, prompt, setting, share

# Options that are `TrainingArguments` under a shorter name. Each kind has its own defaults.
TRAINER_OPTIONS = {
    "epochs": ("num_train_epochs", positive, "passes over the examples"),
    "max_steps": ("max_steps", positive, "stop after this many batches, whatever --epochs says"),
    "batch_size": ("per_device_train_batch_size", positive, "examples in a batch"),
    "learning_rate": ("learning_rate", share, "the optimiser's rate"),
    "save_steps": ("save_steps", positive, "batches between checkpoints (default: 200)"),
}
NETWORK_OPTIONS = {
    "vocab_size": (positive, "the most words that it can generate (default: 50000)"),
    "hidden_size": (positive, "default: 256"),
    "embedding_size": (positive, "default: 128"),
    "dropout": (share, "default: 0"),
    "word_dropout": (share, "the share of words read as unknown in training (default: 0)"),
    "coverage_share": (share, "the last share of the steps, which has coverage (default: 0.1)"),
}


def add_options(parser: ArgumentParser) -> None:
    kinds = parser.add_subparsers(dest="kind", required=True, metavar="KIND")
    for name, purpose, add_own in (
        ("pointer", "a pointer-generator network, from nothing", _add_pointer),
        ("head", "a pointer and coverage head on a pretrained model", _add_head),
        ("ranker", "a ranker of the chunks that describe a concept", add_ranker_options),
        ("describer", "a model that writes a concept's description", add_describer_options),
    ):
        kind = kinds.add_parser(name, help=purpose, description=f"Train {purpose}.")
        _add_files(kind)
        _add_trainer(kind)
        add_own(kind)
    purpose = "a checker on your own labelled summaries, or only set its threshold"
    kind = kinds.add_parser("checker", help=purpose, description=f"Train {purpose}.")
    _add_files(kind)
    add_checker_options(kind)


def _add_files(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="tables of examples")
    add = parser.add_argument_group("input and output").add_argument
    add("-o", "--output", required=True, metavar="DIR", help="for the model; a rerun resumes")
    add("--overwrite", action="store_true", help="replace an earlier run, and do not resume")
    add("--format", choices=sorted(set(FORMATS.values())), help="default: from the file's name")
    add("--encoding", type=encoding, default="utf-8", help="default: utf-8")
    add_header_line(add)


def _add_trainer(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("training").add_argument
    for name, (_, kind, purpose) in TRAINER_OPTIONS.items():
        add(f"--{name.replace('_', '-')}", type=kind, metavar="N", help=purpose)
    add("--validation", type=share, default=0.05, metavar="0..1", help="held out (default: 0.05)")
    add("--seed", type=int, default=0, metavar="N", help="for all that is random (default: 0)")
    add("--cpu", action="store_true", help="train on the CPU even if there is a GPU")
    add(
        "--set",
        type=setting,
        action="append",
        metavar="NAME=JSON",
        help="any other of Hugging Face's TrainingArguments, such as bf16=true (repeatable)",
    )


def _add_pairs(parser: ArgumentParser, source: int, target: int) -> Any:
    add = parser.add_argument_group("examples").add_argument
    add("--column", default="source", metavar="NAME", help="default: source")
    add("--reference-column", default="reference", metavar="NAME", help="default: reference")
    for side, limit in (("source", source), ("target", target)):
        purpose = f"longer ones are cut and counted (default: {limit})"
        add(f"--max-{side}-tokens", type=positive, default=limit, metavar="N", help=purpose)
    add = parser.add_argument_group("model").add_argument
    add("--no-coverage", action="store_true", help="leave coverage out")
    add("--coverage-weight", type=_weight, metavar="N", help="of the coverage loss (default: 1)")
    return add


def _add_pointer(parser: ArgumentParser) -> None:
    add = _add_pairs(parser, 400, 100)
    add("--no-pointer", action="store_true", help="with --no-coverage, the paper's baseline")
    add("--optimizer", choices=["adagrad", "adam"], default="adagrad", help="default: adagrad")
    for name, (kind, purpose) in NETWORK_OPTIONS.items():
        add(f"--{name.replace('_', '-')}", type=kind, metavar="N", help=purpose)


def _add_head(parser: ArgumentParser) -> None:
    add = _add_pairs(parser, 512, 128)
    add("--model", required=True, help="the pretrained encoder-decoder's name or folder")
    add("--prompt", type=prompt, help="a template with {text} (default: the model's task prefix)")
    add("--unfreeze", action="store_true", help="train the pretrained weights too")


def _weight(text: str) -> float:
    try:
        if 0 <= float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not a number of 0 or more")
