"""One supported call of transformers' own `generate()`."""

import copy
from collections.abc import Callable
from typing import Any

from torch import Tensor
from transformers import GenerationConfig, StopStringCriteria, generation

from ..runtime.architectures import input_limit
from ..runtime.attending import AttentionProcessor
from ..runtime.fast import fast_twin
from .call import Call, main_input, refuse_unsupported
from .follower import Follower
from .output import sequences
from .processor import SupportedLogitsProcessor

_PER_STEP_OUTPUTS = ("output_scores", "output_logits", "output_attentions", "output_hidden_states")
# By whether there is an encoder, and whether there are beams.
_OUTPUTS = {
    (True, True): generation.GenerateBeamEncoderDecoderOutput,
    (True, False): generation.GenerateEncoderDecoderOutput,
    (False, True): generation.GenerateBeamDecoderOnlyOutput,
    (False, False): generation.GenerateDecoderOnlyOutput,
}


def supported_generate(
    model: Any,
    stock: Callable[..., Any],
    processor: SupportedLogitsProcessor,
    inputs: Tensor | None,
    generation_config: GenerationConfig | None,
    logits_processor: Any,
    stopping_criteria: Any,
    source: str | list[str] | None = None,
    **kwargs: Any,
) -> Any:
    """`stock(model, ...)` is plain `generate()`. Returns what it would, of the checked output."""
    processors, criteria = list(logits_processor or ()), list(stopping_criteria or ())
    given = main_input(inputs, kwargs)
    _check_length(model, given)
    config, kwargs = _merged_config(model.generation_config, generation_config, kwargs)
    refuse_unsupported(config, kwargs)
    streamer = kwargs.pop("streamer", None)
    if config.stop_strings is not None:
        tokenizer = kwargs.get("tokenizer") or processor.vocabulary.tokenizer
        criteria.append(StopStringCriteria(tokenizer, config.stop_strings))
    config.stop_strings = config.cache_implementation = None

    def run(twin: Any, **more: Any) -> Any:
        twin.generation_config = config
        return stock(twin, inputs, None, processors, criteria, **more, **_own(kwargs))

    def prepared(
        model: Any,
        input_ids: Tensor,
        logits_processor: Any,
        stopping_criteria: Any,
        generation_config: GenerationConfig,
        **arguments: Any,
    ) -> Call:
        return Call(
            given, input_ids, logits_processor, stopping_criteria, generation_config, arguments
        )

    # transformers runs the encoder and builds the call's processors and criteria, once.
    twin = fast_twin(model, processor.precision)
    call = run(twin, custom_generate=prepared)
    outputs = processor.decode(twin, call, source)
    as_dict = config.return_dict_in_generate
    if streamer or (as_dict and any(getattr(config, name) for name in _PER_STEP_OUTPUTS)):
        # Text can be taken back until now, so these come from a last pass along the result.
        processors = [p for p in processors if not isinstance(p, AttentionProcessor)]
        processors.append(Follower(outputs, call))
        return run(fast_twin(model, processor.precision), streamer=streamer)
    ids = sequences(outputs, call)
    return _OUTPUTS[call.has_encoder, call.config.num_beams > 1](sequences=ids) if as_dict else ids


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
