"""The backtracking mixin, and `constrain()`, which puts it on a loaded model."""

from dataclasses import dataclass
from functools import cache
from os import PathLike
from typing import Any

import torch
from torch import Tensor
from transformers import GenerationConfig, generation

from ..policy import Policy
from ..report import Report
from ..runtime.architectures import hears
from ..runtime.twin import shallow_copy
from .generation import supported_generate
from .processor import SupportedLogitsProcessor
from .windows import transcribe


@dataclass
class SupportedOutput(generation.GenerateEncoderDecoderOutput):
    reports: list[Report] | None = None


@dataclass
class SupportedBeamOutput(generation.GenerateBeamEncoderDecoderOutput):
    reports: list[Report] | None = None


@dataclass
class SupportedDecoderOnlyOutput(generation.GenerateDecoderOnlyOutput):
    reports: list[Report] | None = None


@dataclass
class SupportedBeamDecoderOnlyOutput(generation.GenerateBeamDecoderOnlyOutput):
    reports: list[Report] | None = None


_WITH_REPORTS = {
    kind.__base__: kind
    for kind in (
        SupportedOutput,
        SupportedBeamOutput,
        SupportedDecoderOnlyOutput,
        SupportedBeamDecoderOnlyOutput,
    )
}


class BacktrackingMixin:
    """Lets `generate()` step back, when a `SupportedLogitsProcessor` is among its processors.

    List it before the model's class. Without such a processor the model decodes plainly.
    """

    #: Used by calls that bring none of their own. `constrain()` sets it.
    processor: SupportedLogitsProcessor | None = None

    @torch.no_grad()
    def generate(
        self: Any,
        inputs: Tensor | None = None,
        generation_config: GenerationConfig | None = None,
        logits_processor: Any = None,
        stopping_criteria: Any = None,
        *,
        source: str | list[str] | None = None,
        **kwargs: Any,
    ) -> Any:
        ours = (p for p in logits_processor or () if isinstance(p, SupportedLogitsProcessor))
        processor = next(ours, self.processor)
        if processor is None:
            if source is not None:
                raise ValueError("source needs a SupportedLogitsProcessor in logits_processor")
            return _stock_generate(
                self, inputs, generation_config, logits_processor, stopping_criteria, **kwargs
            )
        processor.forget()
        others = [p for p in logits_processor or () if p is not processor]
        arguments = (inputs, generation_config, others, stopping_criteria)
        if hears(self):
            result = transcribe(self, _stock_generate, processor, *arguments, **kwargs)
        else:
            result = supported_generate(
                self, _stock_generate, processor, *arguments, source, **kwargs
            )
        if isinstance(result, Tensor):
            return result
        return _WITH_REPORTS.get(type(result), dict)(**result, reports=processor.reports)


def _stock_generate(model: Any, /, *args: Any, **kwargs: Any) -> Any:
    return super(BacktrackingMixin, model).generate(*args, **kwargs)  # type: ignore[misc]


def constrain(
    model: Any,
    tokenizer: Any,
    policy: str | PathLike[str] | Policy | None = None,
    *,
    prompt: str | None = None,
    precision: str | None = None,
) -> Any:
    """A model that shares `model`'s weights and writes only what its source supports.

    The default policy is `grounded`; `translation` for a translator, and `speech` for Whisper.
    """
    model = getattr(model, "_orig_mod", model)  # torch.compile() wraps only `forward`.
    if hasattr(model, "peft_config") and hasattr(model, "get_base_model"):
        if model.active_peft_config.is_prompt_learning:
            raise ValueError("prompt-learning adapters cannot be constrained")
        model = model.get_base_model()  # The adapter's layers live inside it.
    processor = SupportedLogitsProcessor(
        model, tokenizer, policy, prompt=prompt, precision=precision
    )
    base: Any = type(model)
    careful = shallow_copy(model, base if issubclass(base, BacktrackingMixin) else _mixed(base))
    careful.processor = processor
    return careful


@cache
def _mixed(base: type) -> type:
    def reduce(self: Any, protocol: int) -> tuple[Any, ...]:
        return _blank, (base,), self.__getstate__()

    # transformers saves the class's name as the architecture, and looks the class up by it.
    namespace = {"__module__": base.__module__, "__reduce_ex__": reduce}
    return type(base.__name__, (BacktrackingMixin, base), namespace)


def _blank(base: type) -> Any:
    return object.__new__(_mixed(base))
