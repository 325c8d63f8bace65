"""Reads the sheets of labelled claims in this folder. README.md describes their format.

Run it on sheets to find their mistakes and count their claims.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

_ENTRY = re.compile(r"^=== (\S+) (\S+)\n(.*?)^--- claims\n(.*?)(?=^=== \S+ \S+\n|\Z)", re.M | re.S)
_MARKED = re.compile(r"\[\[(.*?)\]\]")


@dataclass
class Labelled:
    text: str
    #: None if it claims nothing.
    supported: bool | None
    spans: list[tuple[int, int]] = field(default_factory=list)
    #: The summary's sentence before this one.
    context: str = ""


@dataclass
class Entry:
    id: str
    kind: str
    #: Empty for a public article, which is known by its id.
    source: str
    claims: list[Labelled]


def read_sheet(path: Path) -> Iterator[Entry]:
    for name, kind, source, lines in _ENTRY.findall(path.read_text(encoding="utf-8")):
        claims = [claim for line in lines.splitlines() if line.strip() for claim in _claims(line)]
        yield Entry(name, kind, source.strip("\n"), claims)


def _claims(line: str) -> list[Labelled]:
    sign, (context, _, text) = line[:2], line[2:].strip().rpartition(" >> ")
    marks = _MARKED.findall(text)
    if sign in ("+ ", "? ") and not marks:
        return [Labelled(text, True if sign == "+ " else None, [], context)]
    if sign == "- " and marks and not any("|" in mark for mark in marks):
        return [_unsupported(text, context)]
    if sign == "~ " and marks and all(re.fullmatch(r"[^|]*\|[^|]*\w[^|]*", m) for m in marks):
        true = _MARKED.sub(lambda mark: mark[1].split("|")[0], text)
        true = re.sub(r" (?=[,.;] |[,.;]$)", "", " ".join(true.split()))
        false = _MARKED.sub(lambda mark: f"[[{mark[1].split('|')[1]}]]", text)
        return [
            Labelled(true[0].upper() + true[1:], True, [], context),
            _unsupported(false, context),
        ]
    raise ValueError(f"this line breaks the format: {line}")


def _unsupported(marked: str, context: str) -> Labelled:
    text, spans = "", []
    for number, piece in enumerate(_MARKED.split(marked)):
        if number % 2:
            spans.append((len(text), len(text) + len(piece)))
        text += piece
    return Labelled(text, False, spans, context)


if __name__ == "__main__":
    entries = [entry for name in sys.argv[1:] for entry in read_sheet(Path(name))]
    print(len(entries), "texts", Counter(c.supported for e in entries for c in e.claims))
