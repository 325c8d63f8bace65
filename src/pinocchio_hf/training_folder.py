"""The folder of a training run: whose it is, and where the run has got to."""

import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

_RECORD, _CHECKPOINTS = "training.json", "checkpoints"
_LOCK, _DRAFT = ".training.lock", ".training.new"


class AlreadyTrained(ValueError):
    """The output folder holds the finished model of this very run."""


@contextmanager
def claim(path: Path, settings: dict[str, Any], overwrite: bool) -> Iterator["TrainingFolder"]:
    path.mkdir(parents=True, exist_ok=True)
    if not _read_record(path) and {file.name for file in path.iterdir()} - {_LOCK, _DRAFT}:
        raise ValueError(f"{path} holds other files: name a new or empty folder")
    try:
        held = FileLock(path / _LOCK).acquire(timeout=0)
    except Timeout:
        raise ValueError(f"another run is writing {path}") from None
    with held:
        yield TrainingFolder(path, settings, overwrite)
    (path / _LOCK).unlink(missing_ok=True)


class TrainingFolder:
    """Its record says which run it belongs to, and which files are the run's."""

    def __init__(self, path: Path, settings: dict[str, Any], overwrite: bool) -> None:
        self.path, self.checkpoints = path, path / _CHECKPOINTS
        settings = json.loads(json.dumps(settings))
        self.record = _read_record(path) or {"settings": settings, "files": []}
        self._resumes = "before" in self.record and not overwrite
        if self._resumes and ("after" in self.record or self.last_checkpoint()):
            self._require_same(settings)
        if "before" not in self.record:  # Before the Trainer makes its folder here.
            self._write()
        self._settings = settings

    def _require_same(self, settings: dict[str, Any]) -> None:
        before = self.record["settings"]
        if changed := [k for k in before | settings if before.get(k) != settings.get(k)]:
            raise ValueError(
                f"{self.path} holds a run with other settings ({', '.join(changed)}): "
                "restore them to resume, or give --overwrite to start again"
            )
        if "after" in self.record:
            raise AlreadyTrained(f"{self.path} is already trained: --overwrite trains it again")

    def last_checkpoint(self) -> str | None:
        """The state is the last file that a checkpoint gets, so one torn by a kill has none."""
        states = self.checkpoints.glob("checkpoint-*/trainer_state.json") if self._resumes else ()
        steps = {_read_json(state).get("global_step", 0): str(state.parent) for state in states}
        steps.pop(0, None)
        return steps[max(steps)] if steps else None

    def begin(self, loss: float | None) -> None:
        self._remove(_CHECKPOINTS)
        self.record = {"settings": self._settings, "files": self.record["files"], "before": loss}
        self._write()

    def finish(self, save: Callable[[str], None], loss: float | None) -> None:
        """An earlier model stays until the new one is whole."""
        final = self.checkpoints / "final"
        save(str(final))
        names = sorted(file.name for file in final.iterdir())
        for name in self.record["files"]:
            self._remove(name)
        self.record["files"] = names
        self._write()
        for name in names:
            (final / name).replace(self.path / name)
        self.record["after"] = loss
        self._write()
        self._remove(_CHECKPOINTS)

    def _remove(self, name: str) -> None:
        for file in self.path.iterdir():
            if file.name == name:
                shutil.rmtree(file) if file.is_dir() else file.unlink()

    def _write(self) -> None:
        draft = self.path / _DRAFT
        draft.write_text(json.dumps(self.record, indent=2))
        draft.replace(self.path / _RECORD)


def _read_record(folder: Path) -> dict[str, Any]:
    record = _read_json(folder / _RECORD)
    return record if record.keys() >= {"settings", "files"} else {}


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}
