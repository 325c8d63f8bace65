"""The entry point: runs one command, and turns its failures into a line and an exit status."""

import io
import os
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module

from .options import build_parser
from .terminal import ERROR, first_line, tell


def main(argv: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        return int(import_module(f".{args.command}", __package__).run(args))
    except BrokenPipeError:
        # The reader has gone, as `head` does.
        _drop_output()
        return 141
    except KeyboardInterrupt:
        tell("interrupted")
        return 130
    except (OSError, ValueError, ImportError) as error:
        tell(f"error: {first_line(error)}")
        try:
            sys.stdout.flush()
        except OSError:
            _drop_output()
        return ERROR
    except Exception:
        # Left alone this would exit with 1, which `check` uses for an unsupported summary.
        tell(traceback.format_exc())
        return ERROR


def _drop_output() -> None:
    """Python would otherwise fail again, flushing at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
