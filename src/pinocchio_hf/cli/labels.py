"""The labels and the unsupported spans in a table of summaries."""

import ast
import json
import re
from argparse import Namespace
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ..aliases import Span
from .columns import cells, first_present, names
from .options.train_checker import LABEL_COLUMNS
from .reading import NoColumn, Row, read_rows, require_column
from .terminal import tell
from .values import as_text

_LABELS = {
    **dict.fromkeys(["true", "1", "1.0", "yes", "supported"], True),
    **dict.fromkeys(["false", "0", "0.0", "no", "unsupported"], False),
}


class LabelledRow(NamedTuple):
    row: Row
    supported: bool
    spans: tuple[Span, ...]


def read_labelled_rows(args: Namespace) -> list[LabelledRow]:
    """A row with an empty text or label is left out and counted. A wrong value is an error."""
    rows = read_rows(args, [args.column, args.summary_column], passages=True)
    label_column, spans_column = _columns(rows, args)
    marks = cells(rows, spans_column) if spans_column else [None] * len(rows)
    labelled, bad = [], []
    ignored: dict[str, list[str]] = defaultdict(list)
    for row, label, marked in zip(rows, cells(rows, label_column), marks, strict=True):
        if row.error or not (label := (as_text(label) or "").strip()):
            bad.append(f"{row.where}: {row.error or f'{label_column!r} is empty'}")
            continue
        if (supported := _LABELS.get(label.lower())) is None:
            raise ValueError(
                f"{row.where}: {label_column!r} holds {label[:40]!r}, which is not true/false, "
                "1/0, yes/no or supported/unsupported"
            )
        try:
            places = [_places(mark, row.texts[1]) for mark in _listed(marked)]
        except ValueError as error:
            raise ValueError(f"{row.where}: {spans_column!r} {error}") from error
        if supported and places:
            ignored["the spans of a supported summary"].append(row.where)
        elif any(len(own) > 1 for own in places):
            ignored["words that the summary has more than once"].append(row.where)
        spans = () if supported else tuple(own[0] for own in places if len(own) == 1)
        labelled.append(LabelledRow(row, supported, spans))
    tell_left_out(bad, len(rows))
    for what, wheres in ignored.items():
        tell(f"ignored {what} in {len(wheres):,} of {len(rows):,} rows, first {wheres[0]}")
    return labelled


def tell_left_out(problems: Sequence[str], total: int) -> None:
    if problems:
        tell(f"left out {len(problems):,} of {total:,} rows, first {problems[0]}")


def _columns(rows: list[Row], args: Namespace) -> tuple[str, str | None]:
    label = args.label_column or first_present(rows, *LABEL_COLUMNS) or LABEL_COLUMNS[0]
    # `check` writes `supported` and `unsupported`. Beside other labels, those are only its guesses.
    usual = ["spans", "unsupported"] if label.lower() == "supported" else ["spans"]
    spans = args.spans_column or first_present(rows, *usual)
    for option, column in (("--label-column", label), ("--spans-column", spans)):
        try:
            require_column(names(rows), column or label)
        except NoColumn as error:
            raise NoColumn(error.problem, f"see {option} in --help") from error
    tell(f"labels are in {label!r}, " + (f"and spans in {spans!r}" if spans else "with no spans"))
    return label, spans


def _listed(value: Any) -> Sequence[Any]:
    if isinstance(value, list):
        return value
    if not (text := (as_text(value) or "").strip()) or text == "null":
        return []
    # A CSV file has a list as JSON or, from pandas, as Python prints it.
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            if isinstance(listed := parse(text), list):
                return listed
    return [value if isinstance(value, dict) else text]


def _places(mark: Any, summary: str) -> list[Span]:
    """Everywhere in the summary that the mark may mean."""
    if isinstance(mark, str) and (words := re.escape(mark.strip())):
        for pattern in (rf"(?<!\w){words}(?!\w)", words):
            if found := [match.span() for match in re.finditer(pattern, summary)]:
                return found
        raise ValueError(f"holds {mark[:40]!r}, which is not in the summary")
    match mark:
        case [int(start), int(end)] | {"start": int(start), "end": int(end)}:
            if 0 <= start < end <= len(summary):
                return [(start, end)]
            raise ValueError(
                f"holds [{start}, {end}], which is no range in the summary's "
                f"{len(summary):,} characters"
            )
    raise ValueError(f"holds {repr(mark)[:40]}: give a list of words, or of [start, end] offsets")
