"""Whisper's `generate()`, which calls transformers' own once for each 30 seconds of audio."""

from collections.abc import Callable
from functools import cache
from typing import Any

from torch import Tensor
from transformers import GenerationMixin

from ..report import Report
from ..runtime.fast import fast_twin
from ..runtime.twin import shallow_copy
from .generation import supported_generate
from .output import Output
from .processor import SupportedLogitsProcessor


class _EachWindow(GenerationMixin):
    """Stands between Whisper's `generate()` and the one that it calls."""

    _decode_window: Callable[..., Any]

    def generate(self, *args: Any, **kwargs: Any) -> Any:
        return self._decode_window(*args, **kwargs)


@cache
def _windowed(kind: type) -> type:
    return type(kind.__name__, (kind, _EachWindow), {"__module__": kind.__module__})


def transcribe(
    model: Any,
    stock: Callable[..., Any],
    processor: SupportedLogitsProcessor,
    inputs: Tensor | None,
    *args: Any,
    monitor_progress: Callable[[Tensor], None] | None = None,
    **kwargs: Any,
) -> Any:
    """Language detection, timestamps and seeking stay Whisper's. Each window is checked."""
    windows: list[list[Report]] = []
    unfinished: list[int] = []
    tried: list[Any] = []

    def note_progress(frames: Tensor) -> None:
        windows.extend([] for _ in range(len(frames) - len(windows)))
        unfinished[:] = (frames[:, 0] < frames[:, 1]).nonzero().flatten().tolist()
        tried.clear()
        if monitor_progress:
            monitor_progress(frames)

    def decode_window(features: Tensor | None, **arguments: Any) -> Any:
        result = supported_generate(
            model, GenerationMixin.generate, processor, features, **arguments
        )
        if tried:  # Whisper tries some rows again at a higher temperature, and does not say which.
            unfinished[:] = _retried(unfinished, tried.pop(), features)
            for index in unfinished:
                windows[index].pop()
        for index, report in zip(unfinished, processor.reports, strict=False):
            windows[index].append(report)
        tried.append(features)
        return result

    kind: Any = type(model)
    outer = shallow_copy(fast_twin(model, processor.precision), _windowed(kind))
    outer._decode_window = decode_window
    features = kwargs.pop("input_features", inputs)
    result = stock(outer, features, *args, monitor_progress=note_progress, **kwargs)
    rows = (result if isinstance(result, Tensor) else result["sequences"]).tolist()
    texts = [processor.vocabulary.decode(row).strip() for row in rows]
    joined = [_joined(*each, processor.policy.name) for each in zip(texts, windows, strict=True)]
    processor.keep([[Output(tuple(row), report)] for row, report in zip(rows, joined, strict=True)])
    return result


def _retried(inputs: list[int], before: Tensor, now: Any) -> list[int]:
    """The inputs whose sound comes again. They keep their order, and padding may follow them."""
    earlier = zip(inputs, before, strict=False)
    found = [next((index for index, sound in earlier if sound.equal(row)), None) for row in now]
    return [index for index in found if index is not None]


def _joined(text: str, windows: list[Report], policy: str) -> Report:
    """Windows overlap where Whisper seeks back, so only their whole result has the text."""
    if len(windows) == 1 and windows[0].text == text:
        return windows[0]
    reason = None if text else next((w.reason for w in windows if w.reason), "empty_output")
    return Report(
        text,
        policy=policy,
        abstained=reason is not None,
        reason=reason,
        backtracks=sum(window.backtracks for window in windows),
        dropped=[dropped for window in windows for dropped in window.dropped],
    )
