"""Runs a command over rows: in batches, with progress, past bad rows, and resuming."""

import hashlib
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from tqdm import tqdm

from ..report import Report
from .journal import Journal, Result
from .reading import Row
from .showing import explains_instead, showing, wants_reports
from .terminal import ERROR, first_line, tell
from .writing import Render, Write, writer

Work = Callable[[list[Row]], list[Result]]
# Options that leave the results as they are, so a resumed job may change them.
_FREE = {"files", "format", "encoding", "output", "overwrite", "json", "batch_size", "device"}
_FREE |= {"html", "explain", "header_line", "min_supported"}


@dataclass
class Job:
    args: Namespace
    rows: list[Row]
    #: Loads the models. Not called until the files are known to be good, nor if no row is left.
    load: Callable[[], Work]
    #: The keys of a result, beside "error". For `--html` and `--explain` it also holds "report".
    #: That and "abstained" are written out only if they are listed here.
    keys: Sequence[str]
    #: The word that a result is counted under in the totals.
    outcome: Callable[[Result], str]
    #: None if the results go nowhere but to `--output`.
    render: Render | None = None
    #: What decides the results without showing in `args`, such as a policy file's content.
    depends_on: Any = None
    #: What a failed row's result holds beside "error".
    failure: Result = field(default_factory=dict)

    def settings(self) -> dict[str, Any]:
        chosen = {k: v for k, v in vars(self.args).items() if k not in _FREE and v is not None}
        if wants_reports(self.args) and "report" not in self.keys:
            # Rows that were done without them have no report to show.
            chosen["html or explain"] = True
        return chosen | {
            "policy_hash": _digest([self.depends_on]),
            "data_hash": _digest([(row.texts, row.fields, row.error) for row in self.rows]),
            **{name: version(name) for name in ("pinocchio-hf", "transformers")},
        }

    def run(self) -> list[Result]:
        with self._showing() as show, self._journal() as journal:
            results = journal.results if journal else []
            if results:
                tell(f"{len(results)} of {len(self.rows)} rows were already done")
            if not (journal and journal.finished and Path(self.args.output).exists()):
                self._complete(results, journal, show)
            else:
                for row, result in zip(self.rows, results, strict=True):
                    show(row, result)
        if len(results) > 1:
            totals = Counter("failed" if "error" in r else self.outcome(r) for r in results)
            tell(f"{len(results)} rows: " + ", ".join(f"{n} {k}" for k, n in totals.most_common()))
        return results

    def _complete(self, results: list[Result], journal: Journal | None, show: Write) -> None:
        rows, size = self.rows, self.args.batch_size or 1
        work = self.load() if len(results) < len(rows) else None
        if journal:
            journal.start()
        silent = len(rows) == 1 or not sys.stderr.isatty()
        with (
            self._writer(show) as write,
            tqdm(total=len(rows), initial=len(results), unit="row", disable=silent) as progress,
        ):
            for row, result in zip(rows, results, strict=False):
                write(row, result)
            while work and (batch := rows[len(results) : len(results) + size]):
                good = iter(_attempt(work, [row for row in batch if not row.error]))
                fresh = [{"error": row.error} if row.error else next(good) for row in batch]
                fresh = [self.failure | result if "error" in result else result for result in fresh]
                if journal:
                    journal.add(fresh)
                results += fresh
                for row, result in zip(batch, fresh, strict=True):
                    if "error" in result:
                        tell(f"error: {row.where}: {' '.join(result['error'].split())}")
                    if journal or self.render:
                        with progress.external_write_mode():
                            write(row, result)
                progress.update(len(batch))
        if journal:
            journal.finish()

    @contextmanager
    def _writer(self, show: Write) -> Iterator[Write]:
        hidden = {"report", "abstained"} - set(self.keys)
        with writer(self.args, self.rows, [*self.keys, "error"], self.render) as write:

            def write_and_show(row: Row, result: Result) -> None:
                if "error" in result or not explains_instead(self.args):
                    write(row, {key: value for key, value in result.items() if key not in hidden})
                show(row, result)

            yield write_and_show

    @contextmanager
    def _showing(self) -> Iterator[Write]:
        if not wants_reports(self.args):
            yield lambda row, result: None
            return
        with showing(self.args, self.args.files, many=len(self.rows) > 1) as show:
            yield lambda row, result: show(row.where, _report_of(result))

    @contextmanager
    def _journal(self) -> Iterator[Journal | None]:
        if self.args.output is None:
            yield None
            return
        output = Path(self.args.output)
        if output.is_dir() or not output.parent.is_dir() or output.suffix.lower() == ".gz":
            raise ValueError(f"--output {output}: give an uncompressed file in an existing folder")
        if output.exists() and any(f != "-" and output.samefile(f) for f in self.args.files):
            raise ValueError(f"--output {output} is one of the inputs")
        lock = output.with_name(f".{output.name}.lock")
        try:
            held = FileLock(lock).acquire(timeout=0)
        except Timeout:
            raise ValueError(f"another run is writing {output}") from None
        with held:
            yield Journal(output, self.settings(), self.args.overwrite)
        lock.unlink(missing_ok=True)


def _attempt(work: Work, rows: list[Row]) -> list[Result]:
    """If a batch is refused, finds the rows to blame."""
    try:
        return work(rows) if rows else []
    except ValueError as error:
        if len(rows) == 1:
            return [{"error": first_line(error)}]
        return [result for row in rows for result in _attempt(work, [row])]


def _report_of(result: Result) -> Report | Exception:
    return ValueError(result["error"]) if "error" in result else Report.from_dict(result["report"])


def exit_status(results: list[Result]) -> int:
    return ERROR if any("error" in result for result in results) else 0


def _digest(values: list[Any]) -> str:
    digest = hashlib.sha256()
    for value in values:
        digest.update(ascii(value).encode())
    return digest.hexdigest()[:12]
