"""The options of `pinocchio-hf train ranker` and `pinocchio-hf train describer`."""

from argparse import ArgumentParser
from typing import Any

from .values import positive, share


def add_ranker_options(parser: ArgumentParser) -> None:
    _add_records(parser, "allenai/scibert_scivocab_uncased")


def add_describer_options(parser: ArgumentParser) -> None:
    add = _add_records(parser, "facebook/bart-large")
    add("--min-characters", type=positive, metavar="N", help="of a description (default: 150)")
    overlap = "the share of a description's words that its passages must have (default: 0.2)"
    add("--min-overlap", type=share, metavar="0..1", help=overlap)
    add("--ranker", metavar="MODEL", help="chooses the passages, as in describe")


def _add_records(parser: ArgumentParser, model: str) -> Any:
    parser.add_argument("--model", help=f"the name or folder to start from (default: {model})")
    add = parser.add_argument_group(
        "records", "Each has concept, description and papers."
    ).add_argument
    recall = "the ROUGE-1 recall of a description that its papers must reach (default: 0.15)"
    add("--min-recall", type=share, metavar="0..1", help=recall)
    return add
