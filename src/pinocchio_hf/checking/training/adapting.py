"""One run that adapts a checker to labelled summaries. Started again, it resumes."""

import gc
import hashlib
import json
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ...training_folder import TrainingFolder, claim
from ..adapter import SETTINGS_FILE, WEIGHTS_FILE, Settings, Weights, load_weights, save
from ..trained import TrainedChecker
from .calibration import calibrate, read_labelled
from .fitting import Example, LabelledClaim, fit
from .held_out import Comparison, compare, scores
from .sentences import examples_from
from .summaries import LabelledSummary, Split
from .threshold import best_shift

_PREPARED, _PROGRESS, _UNCALIBRATED = "prepared.json", "progress.pt", "uncalibrated"


@dataclass(frozen=True)
class _Prepared:
    """All that needs the starting checker. It is kept, so that a resumed run has the same."""

    training: list[Example]
    calibration: list[Example]
    before: list[float]

    @classmethod
    def load(cls, file: Path) -> "_Prepared":
        def example(premise: str, claims: list[Any]) -> Example:
            own = (each | {"spans": tuple(map(tuple, each["spans"]))} for each in claims)
            return Example(premise, tuple(LabelledClaim(**each) for each in own))

        data = json.loads(file.read_bytes())
        training = [example(**each) for each in data["training"]]
        calibration = [example(**each) for each in data["calibration"]]
        return cls(training, calibration, data["before"])

    def save(self, file: Path) -> None:
        (partial := file.with_suffix(".part")).write_text(json.dumps(asdict(self)), "utf-8")
        partial.replace(file)


@dataclass(frozen=True)
class Adaptation:
    #: The folder of the checker to start from.
    start: Path
    rows: Split
    threshold_only: bool
    epochs: int
    rate: float
    seed: int
    device: str
    tell: Callable[[str], None]
    #: Gives the rows back, while it shows how far the named stage has got.
    watch: Callable[[Sequence[LabelledSummary], str], Iterable[LabelledSummary]]

    def run(self, output: Path, overwrite: bool) -> Comparison:
        about = self._about()
        with claim(output, about, overwrite) as folder:
            if overwrite or not (folder.checkpoints / _PREPARED).exists():
                folder.begin(None)
            elif changed := [k for k in about if about[k] != folder.record["settings"].get(k)]:
                raise ValueError(
                    f"{output} holds a stopped run with other settings ({', '.join(changed)}): "
                    "restore them to resume, or give --overwrite to start again"
                )
            if self.threshold_only:
                checker, weights = TrainedChecker(self.start, self.device), load_weights(self.start)
                before = self._scores(checker, "before")
                self._move_bias(checker, self.rows.training + self.rows.calibration)
            else:
                checker, weights, before = self._trained(folder)
                # A summary is as weak as its weakest sentence, which calibration does not see.
                self._move_bias(checker, self.rows.calibration)
            result = compare(self.rows.held_out, before, self._scores(checker, "after"))
            accuracy = result.balanced_accuracy
            folder.record["before"] = accuracy.baseline
            folder.finish(lambda path: save(Path(path), checker.settings, weights), accuracy.value)
        return result

    def _about(self) -> dict[str, object]:
        """What a resumed run must share."""
        files = b"".join((self.start / name).read_bytes() for name in (SETTINGS_FILE, WEIGHTS_FILE))
        return {
            "checker": hashlib.sha256(files).hexdigest(),
            "rows": hashlib.sha256(repr(self.rows).encode()).hexdigest(),
            "threshold_only": self.threshold_only,
            "epochs": self.epochs,
            "learning_rate": self.rate,
            "seed": self.seed,
        }

    def _trained(self, folder: TrainingFolder) -> tuple[TrainedChecker, Weights, list[float]]:
        work, settings = folder.checkpoints, Settings.load(self.start)
        if (work / _PREPARED).exists():
            self.tell(f"resuming the run in {folder.path}")
        else:
            work.mkdir(exist_ok=True)
            self._prepare().save(work / _PREPARED)
        prepared, chance = _Prepared.load(work / _PREPARED), random.Random(self.seed)
        examples = prepared.training
        passes = [e for _ in range(self.epochs) for e in chance.sample(examples, len(examples))]
        self.tell(f"training on {sum(len(example.claims) for example in examples):,} sentences")
        gc.collect()  # A network has cycles, and two large ones may not fit in memory.
        start = load_weights(self.start)
        weights = fit(settings, start, passes, work / _PROGRESS, self.rate, self.device)
        if not all(weight.half().isfinite().all() for weight in weights.values()):
            raise ValueError("training has diverged: give a lower --learning-rate and --overwrite")
        gc.collect()
        # Read back, so that it is calibrated and measured as it will be loaded.
        save(work / _UNCALIBRATED, settings, weights)
        checker = TrainedChecker(work / _UNCALIBRATED, self.device)
        self.tell("calibrating")
        calibration = calibrate(read_labelled(checker, prepared.calibration))
        checker.settings = replace(settings, calibration=calibration)
        return checker, weights, prepared.before

    def _prepare(self) -> _Prepared:
        checker = TrainedChecker(self.start, self.device)
        training = self._examples(checker, self.rows.training, "training")
        calibration = self._examples(checker, self.rows.calibration, "calibration")
        return _Prepared(training, calibration, self._scores(checker, "before"))

    def _examples(
        self, checker: TrainedChecker, rows: list[LabelledSummary], part: str
    ) -> list[Example]:
        examples, unread = examples_from(self.watch(rows, f"reading the {part} rows"), checker)
        if unread:
            self.tell(f"left out {unread:,} sentences that are too long or cite a missing passage")
        if len({each.supported for example in examples for each in example.claims}) < 2:
            raise ValueError(f"the {part} rows lack a sentence of each label that can be read")
        return examples

    def _scores(self, checker: TrainedChecker, when: str) -> list[float]:
        return scores(self.watch(self.rows.held_out, f"checking the held-out rows {when}"), checker)

    def _move_bias(self, checker: TrainedChecker, rows: list[LabelledSummary]) -> None:
        own, doubted, bias = checker.settings.calibration
        bias += best_shift(self.watch(rows, "finding the best threshold"), checker)
        checker.settings = replace(checker.settings, calibration=(own, doubted, bias))
