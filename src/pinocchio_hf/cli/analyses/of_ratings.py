"""The analyses of a file of ratings."""

from argparse import Namespace
from collections import Counter
from typing import Any

from ...metrics import analyses
from ...metrics.analyses import Analysis, Ratings
from ...metrics.analyses.ratings import CRITERIA
from ..columns import cells, first_present, names
from ..loading import given
from ..reading import NoColumn, Row
from ..terminal import tell
from .table import read_sparse

_USUAL_NAMES = {
    "item": ("item", "item_id", "id"),
    "system": ("system",),
    "rater": ("rater", "rater_id", "annotator", "annotator_id"),
    "dataset": ("dataset", "data_set"),
}


def systems(args: Namespace) -> Analysis:
    return analyses.rating_table(_read(args), args.baseline)


def raters(args: Namespace) -> Analysis:
    return analyses.rater_agreement(_read(args))


def metrics(args: Namespace) -> Analysis:
    if not args.metric_column:
        raise ValueError("say which columns hold a metric's scores, with --metric-column")
    if len(args.criteria or ()) > 1:
        raise ValueError("a metric is compared with one of the --criteria at a time")
    return analyses.metric_agreement(_read(args))


def _read(args: Namespace) -> Ratings:
    """A bad row stops everything: ratings are few, and each one moves the result."""
    rows = _rows(args)
    criteria = args.criteria or [name for name in CRITERIA if first_present(rows, name)]
    if not criteria:
        raise ValueError(f"name the columns of ratings with --criteria, among {_listed(rows)}")
    metrics = args.metric_column or []
    columns = _labels(args, rows) | {name: cells(rows, name) for name in [*criteria, *metrics]}
    records = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    places = [row.where for row in rows]
    ratings = Ratings(records, criteria, metrics, places=places, **given(args, "scale"))
    _warn_if_unpaired(ratings)
    return ratings


def _rows(args: Namespace) -> list[Row]:
    try:
        rows = read_sparse(args, args.files, [args.system_column or "system"])
    except NoColumn as error:
        shape = "each row is one system's summary of one item: see --system-column"
        raise NoColumn(error.problem, shape) from error
    if bad := next((row for row in rows if row.error), None):
        raise ValueError(f"{bad.where}: {bad.error}")
    return rows


def _labels(args: Namespace, rows: list[Row]) -> dict[str, list[Any]]:
    chosen = {
        label: getattr(args, f"{label}_column") or first_present(rows, *usual)
        for label, usual in _USUAL_NAMES.items()
    }
    if not chosen["item"]:
        raise ValueError(f"say what was summarised with --item-column, among {_listed(rows)}")
    labels = {label: cells(rows, name) for label, name in chosen.items() if name}
    files = [row.where.rpartition(":")[0] for row in rows]
    if "rater" not in labels and len(set(files)) > 1:
        tell("no column says who rated, so each file is taken to be one rater's")
        labels["rater"] = files
    return labels


def _warn_if_unpaired(ratings: Ratings) -> None:
    """A column called `id` may well number the rows, and not the items."""
    items = Counter((name, item) for name, data in ratings.sets.items() for item, _ in data.outputs)
    if len(ratings.systems) > 1 and max(items.values()) < 2:
        tell("no item is rated for two systems: if that is wrong, give --item-column")


def _listed(rows: list[Row]) -> str:
    return ", ".join(repr(name[:40]) for name in names(rows)[:20])
