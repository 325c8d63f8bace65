"""The files that a command names: which they are, their formats, and their bytes."""

import gzip
import io
import sys
import zlib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from ..viewer.page import OPENING
from .options.groups import FORMATS
from .terminal import tell

MAX_BYTES = 2**30


def format_of(file: str, given: str | None = None) -> str:
    return given or FORMATS.get(suffix_of(file), "text")


def is_document(file: str, given: str | None = None) -> bool:
    """Whether the file is one text, not a table."""
    return format_of(file, given) in ("text", "email")


def files_at(path: str, suffixes: Collection[str], output: str | None = None) -> list[str]:
    if path == "-" or not Path(path).is_dir():
        return [path]
    inside = [
        file
        for file in sorted(Path(path).rglob("*"))
        if file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
        and not (output and file.resolve() == Path(output).resolve())
        and not is_report_page(file)
    ]
    known = [str(file) for file in inside if suffix_of(file.name) in suffixes]
    if not known:
        raise ValueError(f"{path}: no file there ends in {', '.join(suffixes)}")
    if len(known) < len(inside):
        tell(f"{path}: skipped {len(inside) - len(known)} file(s) of other kinds")
    return known


def is_report_page(path: Path) -> bool:
    """Whether `--html` wrote this file."""
    if path.suffix.lower() not in (".html", ".htm"):
        return False
    with path.open("rb") as file:
        return file.read(len(OPENING)) == OPENING.encode()


def read_text(file: str, encoding: str) -> str:
    try:
        text = io.TextIOWrapper(io.BytesIO(read_bytes(file)), encoding).read()
    except UnicodeError as error:
        raise ValueError(f"not {encoding} text: if it is text, name its --encoding") from error
    return text.removeprefix("\ufeff")


def read_bytes(file: str) -> bytes:
    if file == "-":
        return _within_limit(sys.stdin.buffer)
    with (gzip.open if file.lower().endswith(".gz") else open)(file, "rb") as stream:
        try:
            return _within_limit(stream)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise ValueError(f"a damaged gzip file: {error}") from error


def _within_limit(stream: Any) -> bytes:
    data = io.BytesIO()
    while block := stream.read(2**20):
        data.write(block)
        if data.tell() > MAX_BYTES:
            raise ValueError(f"over the limit of {MAX_BYTES:,} bytes for one file: split it")
    return data.getvalue()


def suffix_of(file: str) -> str:
    return Path(file.lower().removesuffix(".gz")).suffix


def name_of(file: str) -> str:
    return "standard input" if file == "-" else file
