"""`pinocchio-hf train checker`"""

import logging
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import torch
from tqdm import tqdm

from ..checking.adapter import SETTINGS_FILE, Settings
from ..checking.interface import DEFAULT_CHECKER
from ..checking.loading import OURS
from ..checking.training import fitting
from ..checking.training.adapting import Adaptation
from ..checking.training.held_out import ENOUGH_TO_TELL, Comparison
from ..checking.training.summaries import LabelledSummary, screen, split
from ..training_folder import AlreadyTrained
from .labels import read_labelled_rows, tell_left_out
from .loading import prepare_to_load
from .options.train_checker import EPOCHS, LEARNING_RATE
from .terminal import say, tell

# Rows of each label. With fewer, a fifth of them could neither calibrate nor measure anything.
_LEAST_TO_TRAIN, _LEAST_FOR_THRESHOLD = 25, 10


def train_checker(args: Namespace) -> int:
    if args.threshold_only and (args.epochs, args.learning_rate) != (None, None):
        raise ValueError("--threshold-only trains nothing: drop --epochs and --learning-rate")
    if args.learning_rate == 0:
        raise ValueError("--learning-rate must be above 0")
    start = _starting_folder(args.checker)
    least = _LEAST_FOR_THRESHOLD if args.threshold_only else _LEAST_TO_TRAIN
    rows = split(_usable_rows(args, Settings.load(start).multilingual), args.seed, least)
    prepare_to_load(args)
    device = args.device or torch.accelerator.current_accelerator(check_available=True) or "cpu"
    adaptation = Adaptation(
        start,
        rows,
        args.threshold_only,
        args.epochs or EPOCHS,
        args.learning_rate or LEARNING_RATE,
        args.seed,
        str(device),
        tell,
        _watch,
    )
    try:
        with _telling_steps():
            result = adaptation.run(Path(args.output), args.overwrite)
    except AlreadyTrained as finished:
        tell(str(finished))
        return 0
    say("\n".join([*_table(result), _conclusion(result)]))
    tell(f"saved in {args.output}")
    return 0


def _starting_folder(name: str) -> Path:
    folder = OURS.get("english" if name == DEFAULT_CHECKER else name, Path(name))
    if not (folder / SETTINGS_FILE).is_file():
        raise ValueError(
            f"cannot start from {name}: --checker takes {', '.join(OURS)} "
            f"or a folder that has a {SETTINGS_FILE}"
        )
    return folder


def _usable_rows(args: Namespace, multilingual: bool) -> list[LabelledSummary]:
    labelled = read_labelled_rows(args)
    usable, bad, foreign = [], [], []
    for row, supported, spans in labelled:
        source = tuple(row.passages) if row.passages else row.texts[0]
        summary = LabelledSummary(source, row.texts[1], supported, spans)
        problem, is_english = screen(summary)
        if problem:
            bad.append(f"{row.where}: {problem}")
        elif is_english or multilingual:
            usable.append(summary)
        else:
            foreign.append(row.where)
    if foreign:
        raise ValueError(
            f"{len(foreign):,} of {len(labelled):,} rows are not in English, first {foreign[0]}, "
            "and this checker reads nothing else: pass --checker multilingual, or remove them"
        )
    tell_left_out(bad, len(labelled))
    return usable


def _watch(rows: Sequence[LabelledSummary], stage: str) -> Iterable[LabelledSummary]:
    tell(f"{stage} ({len(rows):,} rows)")
    return tqdm(rows, unit="row", leave=False, disable=not sys.stderr.isatty())


class _Telling(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage())


@contextmanager
def _telling_steps() -> Iterator[None]:
    handler, level = _Telling(), fitting.log.level
    fitting.log.addHandler(handler)
    fitting.log.setLevel(logging.INFO)
    try:
        yield
    finally:
        fitting.log.removeHandler(handler)
        fitting.log.setLevel(level)


def _table(result: Comparison) -> list[str]:
    accuracy = result.balanced_accuracy
    return [
        f"{result.supported + result.unsupported:,} held-out rows: {result.supported:,} supported "
        f"and {result.unsupported:,} unsupported, on {accuracy.rows:,} source(s)",
        f"{'':17}{'before':>8}{'after':>8}",
        f"{'balanced accuracy':17}{accuracy.baseline:8.1%}{accuracy.value:8.1%}",
        f"{'AUC':17}{result.auc_before:8.3f}{result.auc_after:8.3f}",
    ]


def _conclusion(result: Comparison) -> str:
    gain, interval = (
        result.balanced_accuracy.difference,
        result.balanced_accuracy.difference_interval,
    )
    assert gain is not None and interval
    no_better = "The new checker is no better on these rows"
    if not result.has_enough_rows:
        return (
            f"{f'{no_better}, but there' if gain <= 0 else 'There'} are too few held-out rows to "
            f"tell which is better: that takes {ENOUGH_TO_TELL} of each label, and as many sources."
        )
    low, high = (100 * end for end in interval)
    change = f"{100 * gain:+.1f} points, 95% interval {low:+.1f} to {high:+.1f}"
    if gain <= 0:
        return f"{no_better} ({change}): keep the one that it started from."
    if low <= 0:
        return f"There are too few held-out rows to tell this gain from chance ({change})."
    return f"The new checker is better ({change})."
