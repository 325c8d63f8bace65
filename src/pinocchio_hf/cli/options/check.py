"""The options of `pinocchio-hf check`."""

from argparse import ArgumentParser

from .groups import add_files, add_support
from .showing import add_showing
from .values import share


def add_options(parser: ArgumentParser) -> None:
    files = "two files, SOURCE SUMMARY (- for standard input); or tables with a pair a row"
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help=files)
    add("--summary", metavar="TEXT", help="the summary itself, in place of a second file")
    add("--report", action="store_true", help="add the whole report to JSON and tables")
    add(
        "--min-supported",
        type=share,
        metavar="SHARE",
        help="exit 0 if at least this share (0 to 1) of the summaries that make a claim are "
        "supported; a row in error counts as a failure",
    )
    add_files(parser, "source").add_argument(
        "--summary-column", default="summary", metavar="NAME", help="default: summary"
    )
    add_showing(parser)
    add_support(parser).add_argument(
        "--threshold", type=share, metavar="0..1", help="the least score that is supported"
    )
