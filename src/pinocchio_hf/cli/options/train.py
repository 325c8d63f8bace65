"""The options of `pinocchio-hf train`."""

from argparse import ArgumentParser


def add_options(parser: ArgumentParser) -> None:
    pass
