"""The analyses of sources, references and stored summaries."""

from argparse import Namespace
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...metrics import analyses
from ...metrics.analyses import Analysis
from ...metrics.analyses.cells import number
from ..columns import cells
from ..files import is_document
from ..loading import given, prepare_to_load
from ..reading import Row
from ..terminal import tell
from ..writing import writer
from .destinations import check_destination
from .table import Table


def abstractiveness(args: Namespace, table: Table) -> Analysis:
    return analyses.abstractiveness(*_pairs(args, table), **given(args, "tokens"))


def unsupported(args: Namespace, table: Table) -> Analysis:
    return analyses.unsupported_words(*_pairs(args, table), **_checking(args))


def filtered(args: Namespace, table: Table) -> Analysis:
    _check_output(args)
    sources, references = table.read(args.column, table.reference_column)
    result = analyses.filter_pairs(sources, references, args.max_unsupported, **_checking(args))
    with writer(args, table.rows, [], None) as write:
        for n in result.kept:
            write(table.rows[n], {})
    unread = f", and left out {table.left_out} bad row(s)" if table.left_out else ""
    tell(f"dropped {result.dropped} of {len(sources)} pairs{unread}; the rest are in {args.output}")
    return result


def slopes(args: Namespace, table: Table) -> Analysis:
    (references,) = table.read(table.reference_column)
    return analyses.ngram_slopes(references, table.outputs())


def peakedness(args: Namespace, table: Table) -> Analysis:
    if len(args.pattern or ()) + bool(args.values) != 1:
        raise ValueError("name the field with --values, or else with one --pattern")
    if args.training:
        table.read_outputs()
        references = table.training_targets()
    else:
        (references,) = table.read(table.reference_column)
    pattern = args.pattern[0] if args.pattern else None
    options = given(args, "values", "about", "seed")
    return analyses.peakedness(
        references, table.outputs(), pattern=pattern, sources=table.sources(), **options
    )


def phrases(args: Namespace, table: Table) -> Analysis:
    if not args.training:
        raise ValueError("give the model's training targets with --training FILE")
    table.read_outputs()
    outputs, labels = table.outputs(), args.consistent_column or []
    if labels and len(labels) != len(outputs):
        raise ValueError("give one --consistent-column for each column of summaries")
    verdicts = {k: _verdicts(table.rows, v) for k, v in zip(outputs, labels, strict=False)}
    return analyses.stock_phrases(
        table.training_targets(),
        outputs,
        args.pattern or (),
        sources=table.sources(),
        consistent=verdicts,
        **given(args, "top"),
    )


def _pairs(args: Namespace, table: Table) -> tuple[list[str], Mapping[str, Sequence[str | None]]]:
    """The sources, with the references unless other summaries are named."""
    if args.summary_column:
        return table.read(args.column)[0], table.outputs()
    sources, references = table.read(args.column, table.reference_column)
    return sources, {table.reference_column: references}


def _checking(args: Namespace) -> dict[str, Any]:
    if args.checker is not None:
        prepare_to_load(args)
    return given(args, "checker", "device", "allow")


def _check_output(args: Namespace) -> None:
    output = args.output
    if output is None or is_document(output) or output.lower().endswith(".gz"):
        raise ValueError("give the kept rows an --output in .jsonl, .csv, .tsv or .parquet")
    check_destination("--output", output, args)
    if Path(output).exists() and not args.overwrite:
        raise ValueError(f"{output} exists: give --overwrite to replace it")


def _verdicts(rows: list[Row], column: str) -> list[bool | None]:
    def verdict(row: Row, cell: Any) -> bool | None:
        try:
            if (value := number(cell)) in (0, 1, None):
                return None if value is None else bool(value)
        except ValueError:
            pass
        raise ValueError(f"{row.where}: {column!r} must be yes or no, not {str(cell)[:40]!r}")

    return list(map(verdict, rows, cells(rows, column)))
