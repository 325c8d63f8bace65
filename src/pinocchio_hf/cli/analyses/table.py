"""The rows that an analysis reads."""

import json
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

from ..columns import first_present, texts
from ..reading import Row, read_rows
from ..terminal import tell


class Table:
    """The command's files. A bad row is reported, left out and counted."""

    def __init__(self, args: Namespace) -> None:
        self.args, self.left_out = args, 0
        self.reference_column = args.reference_column or "reference"
        self.rows: list[Row] = []

    def read(self, *required: str) -> list[list[str]]:
        """The texts of each of these columns, which every row must have."""
        self.rows = self._good(read_table(self.args, self.args.files, required)[: self.args.limit])
        return [[row.texts[n] for row in self.rows] for n in range(len(required))]

    def read_outputs(self) -> None:
        """For when the summaries are all that is needed: an empty one is an abstention."""
        rows = read_sparse(self.args, self.args.files, (self.args.summary_column or [])[:1])
        self.rows = self._good(rows[: self.args.limit])

    def training_targets(self) -> list[str]:
        rows = read_table(self.args, self.args.training, [self.reference_column])
        return [row.texts[0] for row in self._good(rows)]

    def outputs(self) -> dict[str, list[str | None]]:
        """The named columns, or else what `summarize` or `evaluate` wrote."""
        usual = first_present(self.rows, "summary_text", "summary")
        if named := self.args.summary_column or (usual and [usual]):
            return {name: texts(self.rows, name) for name in named}
        try:
            runs = [row.fields.get("outputs") or {} for row in self.rows]
            runs = [json.loads(run) if isinstance(run, str) else run for run in runs]  # From CSV
            systems = dict.fromkeys(name for run in runs for name in run)
            found = {name: [run[name]["text"] if run else None for run in runs] for name in systems}
        except (LookupError, TypeError, ValueError):  # Some other column of that name.
            found = {}
        if not found:
            raise ValueError("say which columns hold the summaries, with --summary-column")
        return found

    def sources(self) -> list[str | None] | None:
        """They are optional, unless their column was named."""
        wanted = self.args.column != "source" or first_present(self.rows, "source")
        return texts(self.rows, self.args.column) if wanted else None

    def _good(self, rows: list[Row]) -> list[Row]:
        for row in rows:
            if row.error:
                tell(f"error: {row.where}: {row.error}")
                self.left_out += 1
        if all(row.error for row in rows):
            raise ValueError("no row is left to analyse")
        return [row for row in rows if not row.error]


def read_table(args: Namespace, files: Sequence[str], columns: Sequence[str]) -> list[Row]:
    return read_rows(Namespace(**vars(args) | {"files": files}), columns, tables_only=True)


def read_sparse(args: Namespace, files: Sequence[str], columns: Sequence[str]) -> list[Row]:
    """The columns must be there, but may have gaps. Only a malformed row has an error."""
    rows = read_table(args, files, columns)
    return [replace(row, error=None) if row.fields else row for row in rows]
