"""Text for a person to read."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

UNSUPPORTED, ERROR = 1, 2
# Controls but tab and line feed, overrides of text direction, and halves of surrogate pairs.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spells out what a terminal would act on, in escapes that are also valid inside JSON."""
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def say(text: str) -> None:
    """Prints a result."""
    with naming("standard output"):
        print(printable(text), flush=True)


def tell(message: str) -> None:
    from tqdm import tqdm

    tqdm.write(printable(f"pinocchio-hf: {message}"), file=sys.stderr)


@contextmanager
def naming(file: object) -> Iterator[None]:
    """A failed write, as to a full disk, does not say which file it was for."""
    try:
        yield
    except OSError as error:
        if error.strerror and not error.filename:
            error.filename = str(file)
        raise


def first_line(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error).strip().partition("\n")[0] or type(error).__name__
