"""The backtracking mixin, and `constrain()`, which puts it on a loaded model."""

import copy
from dataclasses import dataclass, field
from functools import cache
from os import PathLike
from typing import Any

import torch
from torch import Tensor
from transformers import GenerationConfig, StopStringCriteria
from transformers.generation import GenerateBeamEncoderDecoderOutput, GenerateEncoderDecoderOutput

from ..policy import Policy
from ..report import Report
from ..runtime.architectures import input_limit
from ..runtime.fast import fast_twin
from ..runtime.twin import shallow_copy
from .call import Call, encoder_ids, refuse_unsupported
from .follower import Follower
from .output import sequences
from .processor import SupportedLogitsProcessor

_PER_STEP_OUTPUTS = ("output_scores", "output_logits", "output_attentions", "output_hidden_states")


@dataclass
class SupportedOutput(GenerateEncoderDecoderOutput):
    reports: list[Report] | None = field(default=None)


@dataclass
class SupportedBeamOutput(GenerateBeamEncoderDecoderOutput):
    reports: list[Report] | None = field(default=None)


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
        processors, criteria = list(logits_processor or ()), list(stopping_criteria or ())
        ours = (p for p in processors if isinstance(p, SupportedLogitsProcessor))
        processor = next(ours, self.processor)
        if processor is None:
            if source is not None:
                raise ValueError("source needs a SupportedLogitsProcessor in logits_processor")
            return _stock_generate(self)(
                inputs, generation_config, logits_processor, stopping_criteria, **kwargs
            )
        processors = [p for p in processors if p is not processor]
        processor.forget()
        ids = encoder_ids(inputs, kwargs)
        _check_length(self, ids)
        twin = fast_twin(self, processor.precision)
        config, kwargs = _merged_config(self.generation_config, generation_config, kwargs)
        refuse_unsupported(config, kwargs)
        streamer = kwargs.pop("streamer", None)
        if config.stop_strings is not None:
            tokenizer = kwargs.get("tokenizer") or processor.vocabulary.tokenizer
            criteria.append(StopStringCriteria(tokenizer, config.stop_strings))
        config.stop_strings = config.cache_implementation = None
        twin.generation_config = config
        stock = _stock_generate(twin)

        def prepared(
            model: Any,
            input_ids: Tensor,
            logits_processor: Any,
            stopping_criteria: Any,
            generation_config: GenerationConfig,
            **model_kwargs: Any,
        ) -> Call:
            return Call(
                ids, input_ids, logits_processor, stopping_criteria, generation_config, model_kwargs
            )

        # transformers runs the encoder and builds the call's processors and criteria, once.
        call = stock(inputs, None, processors, criteria, custom_generate=prepared, **_own(kwargs))
        outputs = processor.decode(twin, call, source)
        as_dict = config.return_dict_in_generate
        if streamer or (as_dict and any(getattr(config, name) for name in _PER_STEP_OUTPUTS)):
            # Text can be taken back until now, so these come from a last pass along the result.
            twin = fast_twin(self, processor.precision)
            twin.generation_config = config
            processors.append(Follower(outputs, call))
            stock = _stock_generate(twin)
            result = stock(inputs, None, processors, criteria, streamer=streamer, **_own(kwargs))
        else:
            result = sequences(outputs, call)
            result = {"sequences": result} if as_dict else result
        if not as_dict:
            return result
        kind = SupportedBeamOutput if call.config.num_beams > 1 else SupportedOutput
        return kind(**result, reports=processor.reports)


def _stock_generate(model: Any) -> Any:
    return super(BacktrackingMixin, model).generate  # type: ignore[misc]


def _merged_config(
    defaults: GenerationConfig, given: GenerationConfig | None, kwargs: dict[str, Any]
) -> tuple[GenerationConfig, dict[str, Any]]:
    config = copy.deepcopy(given or defaults)
    if given is not None:
        config.update(**defaults.to_dict(), defaults_only=True, allow_custom_entries=True)
    return config, config.update(**kwargs)


def _own(kwargs: dict[str, Any]) -> dict[str, Any]:
    """`generate()` expands `encoder_outputs` in place, so each pass gets its own wrapper."""
    encoded = kwargs.get("encoder_outputs")
    return kwargs if encoded is None else kwargs | {"encoder_outputs": type(encoded)(**encoded)}


def _check_length(model: Any, ids: Tensor | None) -> None:
    limit = input_limit(model)
    if ids is not None and limit is not None and ids.shape[-1] > limit:
        raise ValueError(
            f"the input has {ids.shape[-1]} tokens and the model reads {limit}: "
            "truncate it, or use pinocchio_hf.pipeline, which splits long documents"
        )


def constrain(
    model: Any,
    tokenizer: Any,
    policy: str | PathLike[str] | Policy = "grounded",
    *,
    prompt: str | None = None,
    precision: str | None = None,
) -> Any:
    """A model that shares `model`'s weights and writes only what its source supports."""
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
