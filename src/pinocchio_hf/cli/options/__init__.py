"""The command line's grammar. It imports nothing heavy, so that `--help` answers at once."""

from argparse import ArgumentParser
from importlib import import_module
from typing import NoReturn

from ..terminal import ERROR, printable

_COMMANDS = {
    "summarize": "summarise texts, writing only what they support",
    "check": "say whether summaries are supported: exit 0 if all are, else 1",
    "evaluate": "compare policies with baselines, or analyse why a model invents",
    "describe": "describe a concept from papers, citing them",
    "train": "train a checker, a pointer-generator, a pointer head, a chunk ranker or a describer",
}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(ERROR, printable(f"{self.prog}: error: {message} (see --help)\n"))


def build_parser() -> ArgumentParser:
    """Each command has a module of its name here, and is run by one of its name in `cli`."""
    parser = _Parser(prog="pinocchio-hf", description="Summaries that their source supports.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, purpose in _COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        import_module(f".{name}", __name__).add_options(command)
    return parser
