"""Where an analysis may write. Checked before any work is done."""

import os
import sys
from argparse import Namespace
from pathlib import Path


def check_destination(option: str, name: str, args: Namespace) -> None:
    path = Path(name)
    if path.is_dir() or not path.parent.is_dir():
        raise ValueError(f"{option} {name}: give a file in an existing folder")
    inputs = [*args.files, *(args.training or ())]
    if path.exists() and any(_is_in(path, each) for each in inputs):
        raise ValueError(f"{option} {name} is one of the inputs, or in their folder")


def _is_in(path: Path, given: str) -> bool:
    if given == "-":
        try:
            return os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno()))
        except OSError:  # Standard input is not always a file.
            return False
    files = Path(given).rglob("*") if Path(given).is_dir() else [Path(given)]
    return any(file.is_file() and path.samefile(file) for file in files)
