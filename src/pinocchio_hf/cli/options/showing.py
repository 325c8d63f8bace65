"""The options that show a report to a person."""

from argparse import ArgumentParser


def add_showing(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("seeing the evidence").add_argument
    add("--html", metavar="PAGE.html", help="also write one interactive page of every result")
    add("--explain", action="store_true", help="print evidence, and what the model was refused")
