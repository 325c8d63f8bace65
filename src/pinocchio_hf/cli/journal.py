"""The record of a job's progress, from which it resumes."""

import json
import os
from pathlib import Path
from typing import Any

from .terminal import naming

Result = dict[str, Any]


class Journal:
    """A JSON Lines file beside the output: the settings, a line for each batch, then `null`.

    It, not the output, says what is done. A kill can tear only its last line, which is dropped.
    """

    def __init__(self, output: Path, settings: dict[str, Any], overwrite: bool) -> None:
        self.path = output.with_name(f"{output.name}.progress")
        self.settings = json.loads(json.dumps(settings))
        self.results: list[Result] = []
        self.finished = False
        self._intact_bytes = 0
        if overwrite:
            return
        if self.path.exists():
            self._read(output)
        elif output.exists():
            raise ValueError(f"{output} exists: give --overwrite to replace it")

    def _read(self, output: Path) -> None:
        intact = self.path.read_bytes().rpartition(b"\n")[0]
        try:
            entries = [json.loads(line) for line in intact.splitlines()]
        except ValueError as error:
            raise ValueError(f"{self.path} is damaged: give --overwrite to start again") from error
        if len(entries) < 2:
            return
        before, *batches = entries
        if changed := [k for k in before | self.settings if before.get(k) != self.settings.get(k)]:
            raise ValueError(
                f"{output} was begun with other settings ({', '.join(changed)}): "
                "restore them to resume, or give --overwrite to start again"
            )
        self.results = [result for batch in batches for result in batch or ()]
        self.finished = batches[-1] is None
        self._intact_bytes = len(intact) + 1

    def start(self) -> None:
        with self.path.open("ab") as file:
            file.truncate(self._intact_bytes)
        if not self._intact_bytes:
            self._append(self.settings)

    def add(self, results: list[Result]) -> None:
        self._append(results)

    def finish(self) -> None:
        self._append(None)

    def _append(self, entry: Any) -> None:
        with naming(self.path), self.path.open("a", encoding="ascii") as file:
            file.write(json.dumps(entry) + "\n")
            file.flush()
            os.fsync(file.fileno())
