"""The options of `pinocchio-hf train checker`."""

from argparse import ArgumentParser

from .values import device, positive, share

#: The first of these that a table has holds its labels.
LABEL_COLUMNS = ("consistent", "label", "supported")
EPOCHS, LEARNING_RATE = 2, 2e-4


def add_checker_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("columns").add_argument
    add("--column", default="source", metavar="NAME", help="a text or passages (default: source)")
    add("--summary-column", default="summary", metavar="NAME", help="default: summary")
    add(
        "--label-column",
        metavar="NAME",
        help="true/false, 1/0, yes/no or supported/unsupported "
        f"(default: the first of {', '.join(LABEL_COLUMNS)})",
    )
    add(
        "--spans-column",
        metavar="NAME",
        help="a list of the summary's unsupported words or their [start, end] offsets "
        "(default, if there: spans, or unsupported beside labels in supported)",
    )
    add = parser.add_argument_group("training").add_argument
    start = "what to start from: english (default), multilingual or a trained checker's folder"
    add("--checker", default="english", metavar="NAME", help=start)
    add("--threshold-only", action="store_true", help="train nothing: only move the threshold")
    add("--epochs", type=positive, metavar="N", help=f"passes over the rows (default: {EPOCHS})")
    add("--learning-rate", type=share, metavar="N", help=f"default: {LEARNING_RATE}")
    add("--seed", type=int, default=0, metavar="N", help="for the split and order (default: 0)")
    add("--device", type=device, help="cpu, cuda, cuda:1, mps, ...")
