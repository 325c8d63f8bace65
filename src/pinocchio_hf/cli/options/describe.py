"""The options of `pinocchio-hf describe`."""

from argparse import ArgumentParser


def add_options(parser: ArgumentParser) -> None:
    pass
