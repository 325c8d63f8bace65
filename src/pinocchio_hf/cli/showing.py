"""`--html` and `--explain`, for any command that makes reports."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from ..report import Report
from ..viewer.page import html_page
from .explanation import explanation
from .files import is_report_page
from .terminal import naming, printable

#: Takes a document's name, and its report or what went wrong.
Show = Callable[[str, Report | Exception], None]


def wants_reports(args: Namespace) -> bool:
    return getattr(args, "html", None) is not None or getattr(args, "explain", False)


def explains_instead(args: Namespace) -> bool:
    """Whether the explanation takes the place of the text that the command would print."""
    options = vars(args)
    return bool(options.get("explain") and not options.get("json") and not options.get("output"))


@contextmanager
def showing(args: Namespace, inputs: Sequence[str], many: bool = False) -> Iterator[Show]:
    """Checks `--html` on entry, explains each report as it comes, and writes the page on exit."""
    page = None if args.html is None else _page(args, inputs)
    names, entries = [], []

    def show(name: str, entry: Report | Exception) -> None:
        if page:
            names.append(name)
            entries.append(entry)
        if args.explain and isinstance(entry, Report):
            text = "\n".join(explanation(entry))
            text = f"==> {name} <==\n{text}\n" if many else text
            # Standard output must stay JSON.
            stream = sys.stderr if getattr(args, "json", False) else sys.stdout
            with naming("standard output"):
                tqdm.write(printable(text), file=stream)
                stream.flush()

    yield show
    if page:
        unfinished = page.with_name(f".{page.name}.part")
        with naming(page):
            unfinished.write_bytes(html_page(entries, names).encode())
        unfinished.replace(page)


def _page(args: Namespace, inputs: Sequence[str]) -> Path:
    page = Path(args.html)
    if page.suffix.lower() not in (".html", ".htm") or page.is_dir() or not page.parent.is_dir():
        raise ValueError(f"--html {page}: give a name that ends in .html, in an existing folder")
    if (output := getattr(args, "output", None)) and Path(output).resolve() == page.resolve():
        raise ValueError(f"--html {page} is also the --output")
    if page.exists():
        ours = is_report_page(page)
        named = any(Path(file).exists() and page.samefile(file) for file in inputs)
        in_folder = any(
            Path(file).resolve() in (page.parent.resolve() / page.name).parents for file in inputs
        )
        if named or (in_folder and not ours):
            raise ValueError(f"--html {page} is one of the inputs")
        if not ours and not getattr(args, "overwrite", False):
            raise ValueError(f"--html {page} exists, and is not a page of this program's")
    return page
