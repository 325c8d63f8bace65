"""The options of `pinocchio-hf summarize`."""

from argparse import ArgumentParser

from .groups import POLICIES, add_files, add_model, add_support
from .showing import add_showing


def add_options(parser: ArgumentParser) -> None:
    files = (
        "text, Markdown, HTML, email, subtitles, CSV, TSV, JSON, JSON Lines or Parquet; "
        "a folder; or - for standard input"
    )
    parser.add_argument("files", nargs="*", default=["-"], metavar="FILE", help=files)
    parser.add_argument("--report", action="store_true", help="add each sentence's evidence")
    add_files(parser, "text")
    add_showing(parser)
    add_support(parser).add_argument("--policy", help=POLICIES)
    add_model(parser)
