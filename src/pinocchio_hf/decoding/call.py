"""One `generate()` call, as transformers has prepared it."""

import inspect
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

import torch
from torch import Tensor
from transformers import (
    EosTokenCriteria,
    GenerationConfig,
    LogitsProcessorList,
    MaxLengthCriteria,
    MaxTimeCriteria,
    StoppingCriteriaList,
)

from ..runtime.attending import AttentionProcessor
from .search import Limits

# Opens the output of a decoder-only model in place of its prompt. It has no text.
_AFTER_PROMPT = -1
_MODES = ("greedy_search", "sample", "beam_search", "beam_sample")
# The arguments of a decoding method, which transformers documents for `custom_generate`.
_DECODING_ARGUMENTS = ("logits_processor", "stopping_criteria", "generation_config")
_UNSUPPORTED = {
    "assistant_model": "an assistant's tokens would skip the checks",
    "custom_generate": "only transformers' own greedy search, beam search and sampling are checked",
    "cache": "stepping back needs a cache of its own",
    "past_key_values": "stepping back needs a cache of its own",
    "decoder_inputs_embeds": "the checks need token ids",
    "synced_gpus": "ranks would step back at different times",
}


@dataclass
class Call:
    #: The encoder's token ids or audio features, one row per input; None if there are only states.
    inputs: Tensor | None
    #: The decoder's prompt, one row per beam.
    prompt_ids: Tensor
    processors: LogitsProcessorList
    criteria: StoppingCriteriaList
    config: GenerationConfig
    model_arguments: dict[str, Any]

    def __post_init__(self) -> None:
        if not self.prompt_ids.shape[1]:
            raise ValueError("inputs_embeds cannot be used here: the checks need token ids")

    @property
    def has_encoder(self) -> bool:
        return self.model_arguments.get("encoder_outputs") is not None

    @property
    def source_ids(self) -> Tensor | None:
        if not self.has_encoder:
            return self.per_input(self.prompt_ids)
        return None if self.inputs is None or self.inputs.is_floating_point() else self.inputs

    @property
    def source_mask(self) -> Tensor | None:
        """An audio mask counts frames, and the decoder does not use it."""
        mask = self.model_arguments.get("attention_mask")
        is_audio = self.inputs is not None and self.inputs.is_floating_point()
        if mask is None or is_audio:
            return None
        # Once a decoder-only model has begun, its mask already counts the coming token.
        return self.per_input(mask if self.has_encoder else mask[:, : self.prompt_ids.shape[1]])

    @property
    def starts(self) -> Tensor:
        """Where each input's output starts from."""
        return without_prompt(self.per_input(self.prompt_ids), self.hidden_prompt)

    @property
    def hidden_prompt(self) -> int:
        """The length of a decoder-only model's prompt, which a search does not hold."""
        return 0 if self.has_encoder else self.prompt_ids.shape[1]

    def whole(self, paths: Tensor) -> Tensor:
        """The reverse of `without_prompt`, for equally many rows of each input."""
        if self.has_encoder:
            return paths
        prompts = self.per_input(self.prompt_ids)
        return torch.cat(
            [prompts.repeat_interleave(len(paths) // len(prompts), 0), paths[:, 1:]], 1
        )

    @property
    def rows_per_input(self) -> int:
        return int(max(self.config.num_beams, self.config.num_return_sequences))

    @property
    def returns_only_its_path(self) -> bool:
        """Whether nothing that is returned depends on scores, other beams or the cache."""
        config = self.config
        several = config.num_beams > 1 and (config.num_return_sequences > 1 or config.do_sample)
        return not (several or config.return_dict_in_generate or self.reads_attention)

    @property
    def reads_attention(self) -> bool:
        return any(isinstance(each, AttentionProcessor) for each in self.processors)

    @property
    def end_tokens(self) -> list[int]:
        tokens = self.config.eos_token_id
        return [] if tokens is None else [tokens] if isinstance(tokens, int) else list(tokens)

    def per_input(self, rows: Tensor) -> Tensor:
        return rows[:: self.rows_per_input].contiguous()

    def limits(self) -> Limits:
        config = self.config
        usual = all(type(c) in (EosTokenCriteria, MaxLengthCriteria) for c in self.criteria)
        prompt_length = self.starts.shape[1]
        return Limits(
            beams=config.num_beams,
            ranked=max(2, 1 + len(self.end_tokens)) * config.num_beams,
            prompt_length=prompt_length,
            max_length=self.criteria.max_length - self.prompt_ids.shape[1] + prompt_length,
            end_tokens=frozenset(self.end_tokens),
            length_penalty=config.length_penalty,
            early_stopping=config.early_stopping,
            sampling=bool(config.do_sample),
            other_criteria=not usual,
        )

    def split_processors(self) -> tuple[LogitsProcessorList, LogitsProcessorList]:
        """Those that rule tokens out, and the warpers that then shape what is sampled."""
        rules = list(takewhile(lambda p: not type(p).__name__.endswith("Warper"), self.processors))
        return LogitsProcessorList(rules), LogitsProcessorList(self.processors[len(rules) :])


def without_prompt(ids: Tensor, hidden_prompt: int) -> Tensor:
    """`generate()`'s ids as a search holds them."""
    if not hidden_prompt:
        return ids
    return torch.nn.functional.pad(ids[:, hidden_prompt:], (1, 0), value=_AFTER_PROMPT)


def refuse_unsupported(config: GenerationConfig, arguments: dict[str, Any]) -> None:
    for name, reason in _UNSUPPORTED.items():
        if arguments.get(name) is not None and arguments[name] is not False:
            raise ValueError(f"{name} cannot be used with supported decoding: {reason}")
    mode = config.get_generation_mode()
    if mode not in _MODES or config.guidance_scale not in (None, 1):
        name = "guidance_scale" if mode in _MODES else mode.value
        raise ValueError(f"{name} cannot be used here: {_UNSUPPORTED['custom_generate']}")
    mask = arguments.get("decoder_attention_mask")
    if mask is not None and not mask.all():
        raise ValueError("decoder prompts of different lengths must go in separate calls")


def main_input(inputs: Tensor | None, arguments: dict[str, Any]) -> Tensor | None:
    given = (inputs, arguments.get("input_ids"), arguments.get("input_features"))
    return next((tensor for tensor in given if tensor is not None), None)


def running_call(prompt_ids: Tensor) -> tuple[Any, Call]:
    """The model and the prepared call of the `generate()` that is running a processor.

    transformers hands a processor none of the call's settings. Guessing them would ignore the
    caller's beams and bans, and let a length limit cut a checked sentence, so they are read from
    the stack, by their documented names. Nothing there is changed.
    """
    decoding = _arguments_of("_sample", "_beam_search")
    outer = _arguments_of("generate")
    if not all(name in decoding for name in _DECODING_ARGUMENTS) or "kwargs" not in outer:
        raise RuntimeError(
            "SupportedLogitsProcessor works inside generate()'s greedy search, beam search and "
            "sampling, and found none running. Use constrain(model, tokenizer).generate()."
        )
    processors, criteria, config = (decoding[name] for name in _DECODING_ARGUMENTS)
    arguments = outer | outer["kwargs"]
    refuse_unsupported(config, arguments)
    if any(isinstance(each, MaxTimeCriteria) for each in criteria):
        raise ValueError("max_time would cut a checked sentence: use constrain(model, tokenizer)")
    call = Call(
        main_input(outer["inputs"], arguments),
        prompt_ids,
        processors,
        criteria,
        config,
        decoding["model_kwargs"],
    )
    return decoding["self"], call


def running_processors() -> Any:
    """The processor list of the running `generate()`: a new object in each call."""
    return _arguments_of("_sample", "_beam_search").get("logits_processor")


def _arguments_of(*functions: str) -> dict[str, Any]:
    frame = inspect.currentframe()
    while frame is not None:
        in_transformers = frame.f_globals.get("__name__") == "transformers.generation.utils"
        if in_transformers and frame.f_code.co_name in functions:
            return dict(frame.f_locals)
        frame = frame.f_back
    return {}
