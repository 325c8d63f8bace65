"""Papers from text, Markdown, PDF and tables. One that cannot be read is an error, not a gap."""

import io
import logging
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .files import MAX_BYTES, files_at, format_of, is_document
from .options.groups import FORMATS
from .reading import Row, read_document, read_rows
from .tables import field_of, find_column
from .terminal import first_line, tell

PAGE_BREAK = "\f"
_SUFFIXES = (*FORMATS, ".pdf")


def read_papers(args: Namespace) -> dict[str, str]:
    """By name: a file's path, or a row's `id`, `title` or line."""
    papers: dict[str, str] = {}
    for file in dict.fromkeys(file for path in args.files for file in files_at(path, _SUFFIXES)):
        for row in _rows(file, args):
            try:
                if row.error:
                    raise ValueError(row.error)
                text = row.texts[0] if row.texts else paper_text(row.fields, args.column)
            except ValueError as error:
                raise ValueError(f"{row.where}: {error}") from None
            name = str(field_of(row.fields, "id") or field_of(row.fields, "title") or row.where)
            papers[row.where if name in papers else name] = text
    return papers


def paper_text(paper: Any, column: str = "text") -> str:
    """A string as it is. Of a record, `column`, or else its title, abstract and sections."""
    if not isinstance(paper, dict):
        parts = [paper]
    elif whole := field_of(paper, column):
        parts = [whole]
    else:
        abstract, sections = field_of(paper, "abstract"), field_of(paper, "sections") or []
        if not (abstract or sections) or not isinstance(sections, list):
            raise ValueError(f"a paper needs {column!r}, or 'abstract' or a list of 'sections'")
        parts = [field_of(paper, "title"), abstract]
        for part in sections:
            parts += _section(part) if isinstance(part, dict) else [part]
    if wrong := [part for part in parts if not isinstance(part, str | None)]:
        raise ValueError(f"a paper holds {type(wrong[0]).__name__}, not text")
    return "\n\n".join(filter(None, parts))


def _section(section: dict[str, Any]) -> list[Any]:
    if find_column(section, "text") is None and any(
        map(section.get, section.keys() - {find_column(section, "heading")})
    ):
        raise ValueError(f"a section needs 'text', and has {', '.join(map(repr, section)):.100}")
    return [field_of(section, "heading"), field_of(section, "text")]


def _rows(file: str, args: Namespace) -> list[Row]:
    form = args.format or ("pdf" if file.lower().endswith(".pdf") else format_of(file))
    if form == "pdf":
        return [Row(file, (_pdf_text(file),))]
    if is_document(file, form):
        return [read_document(file, args.encoding, form)]
    table = Namespace(**vars(args) | {"files": [file], "output": None, "format": form})
    return read_rows(table, [args.column] if form in ("csv", "tsv") else [])


def _pdf_text(file: str) -> str:
    if Path(file).stat().st_size > MAX_BYTES:
        raise ValueError(f"{file}: over the limit of {MAX_BYTES:,} bytes for one file: split it")
    pages = list(_pdf_pages(file, Path(file).read_bytes()))
    blank = sum(not page.strip() for page in pages)
    if blank == len(pages):
        raise ValueError(f"{file}: the PDF has no text: if it is a scan, run OCR on it")
    if blank:
        tell(f"{file}: {blank} of {len(pages)} pages have no text")
    # A broken font map can give half of a surrogate pair.
    return PAGE_BREAK.join(pages).encode(errors="replace").decode()


def _pdf_pages(file: str, data: bytes) -> Iterator[str]:
    try:
        from pypdf import PdfReader
    except ImportError as error:
        raise ImportError("reading PDF needs pypdf: pip install '.[all]'") from error
    # It logs each flaw that it works round, and most PDFs have some.
    logging.getLogger("pypdf").setLevel(logging.ERROR)
    try:
        yield from (page.extract_text() for page in PdfReader(io.BytesIO(data)).pages)
    except Exception as error:  # A damaged file can raise nearly anything.
        raise ValueError(f"{file}: cannot read the PDF: {first_line(error)}") from error
