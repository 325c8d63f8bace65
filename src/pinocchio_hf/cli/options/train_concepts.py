"""The options of `pinocchio-hf train ranker` and `pinocchio-hf train describer`."""

from argparse import ArgumentParser
from typing import Any

from .values import share


def add_ranker_options(parser: ArgumentParser) -> None:
    _add_records(parser)


def add_describer_options(parser: ArgumentParser) -> None:
    add = _add_records(parser).add_argument
    add("--ranker", metavar="MODEL", help="a trained ranker to choose the passages")
    add("--min-characters", type=int, metavar="N", help="of a description (default: 150)")
    overlap = "the share of a description's words that its passages must have (default: 0.2)"
    add("--min-overlap", type=share, metavar="0..1", help=overlap)


def _add_records(parser: ArgumentParser) -> Any:
    group = parser.add_argument_group("records", "Each has concept, description and papers.")
    recall = "the ROUGE-1 recall of a description that its papers must reach (default: 0.15)"
    group.add_argument("--min-recall", type=share, metavar="0..1", help=recall)
    return group
