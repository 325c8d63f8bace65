"""The labelled claims that the checkers are trained on, by kind."""

import gzip
import json
import zlib
from functools import cache
from pathlib import Path

from sheets import Entry, Labelled, read_sheet

HERE = Path(__file__).parent


def is_held_out(entry: Entry) -> bool:
    """A tenth of the texts are never trained on. They set the calibration."""
    return zlib.crc32(entry.id.encode()) % 10 == 0


@cache
def _rows(public: Path, name: str) -> list[dict]:
    with gzip.open(public / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


@cache
def _articles(public: Path, name: str) -> dict[str, str]:
    """Without those that a test set has too."""
    tested = {_key(r["source"]) for name in ("labelled", "summedits") for r in _rows(public, name)}
    return {r["id"]: r["source"] for r in _rows(public, name) if _key(r["source"]) not in tested}


def _key(text: str) -> str:
    return "".join(filter(str.isalpha, text[:400].lower()))[:80]


def sheets(*patterns: str) -> list[Entry]:
    paths = sorted(path for pattern in patterns for path in HERE.glob(pattern))
    return [entry for path in paths for entry in read_sheet(path)]


def with_sources(entries: list[Entry], sources: dict[str, str]) -> list[Entry]:
    return [Entry(e.id, e.kind, sources[e.id], e.claims) for e in entries if e.id in sources]


def everyday() -> list[Entry]:
    return sheets(*(f"written/{name}-*" for name in ("formal", "messages", "records", "speech")))


def drafts() -> list[Entry]:
    return with_sources(sheets("drafts/everyday-*"), {e.id: e.source for e in everyday()})


def news(public: Path) -> list[Entry]:
    return with_sources(sheets("news/*"), _articles(public, "xsum_train"))


def mended(public: Path, name: str, *files: str) -> list[Entry]:
    """Summaries of public articles, and a supported version of each that is not supported."""
    entries: dict[str, Entry] = {}
    for row in _rows(public, name):
        if row["file"] in files and (source := _articles(public, row["file"]).get(row["id"])):
            entry = entries.setdefault(row["id"], Entry(row["id"], row["file"], source, []))
            spans = [tuple(span) for span in row.get("spans", ())]
            entry.claims.append(Labelled(row["summary"], row.get("consistent", not spans), spans))
            entry.claims += [Labelled(row["mended"], True)] if row["mended"] else []
    return list(entries.values())
