"""For each input of a call: the text that must support its output, and the policy for it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor

from ..aliases import Span, Tokens
from ..checking.interface import Checker
from ..policy import Policy
from ..support.encoded import EncodedSource
from ..support.prompt import source_span, translation_request
from ..support.source import Source
from ..support.vocabulary import Vocabulary
from ..text.passages import Passages, as_source
from .call import Call

if TYPE_CHECKING:
    from .processor import SupportedLogitsProcessor


@dataclass
class Input:
    policy: Policy
    source: Source
    vocabulary: Vocabulary
    #: The decoder's prompt.
    start: Tokens
    #: Which of the encoder's tokens are the source's words. Attention pools on the others.
    words: list[bool]
    checker: Checker | None


def read_inputs(
    processor: "SupportedLogitsProcessor", model: Any, call: Call, given: Any
) -> list[Input]:
    ids, mask, starts = call.source_ids, call.source_mask, call.starts.tolist()
    _check_readable(processor.policy, call, given)
    if ids is not None and mask is not None:
        ids = ids.masked_fill(mask.to(ids.device) == 0, -1)
    rows = [()] * len(starts) if ids is None or not call.has_encoder else ids.tolist()
    texts = _texts(given, len(rows))
    vocabularies = _vocabularies(processor.vocabulary, call)
    return [
        _read(processor, _task_prefixes(model), vocabulary, tuple(row), text, tuple(start))
        for vocabulary, row, text, start in zip(vocabularies, rows, texts, starts, strict=True)
    ]


def _texts(given: Any, count: int) -> list[str | None]:
    """A flat list has one source for each input. Passages are a list inside it."""
    if isinstance(given, str | None):
        return [given] * count
    sources = list(given)
    if len(sources) != count or not all(isinstance(each, str | list | tuple) for each in sources):
        raise ValueError(
            f"source must be one string, or one for each of the {count} inputs: "
            "for several passages, pass source=[[first, second]]"
        )
    return [as_source(each) for each in sources]


def word_positions(inputs: list[Input], call: Call) -> Tensor:
    if call.has_encoder and call.source_ids is None:
        length = call.model_arguments["encoder_outputs"][0].shape[1]
        return torch.ones(len(inputs), length, dtype=torch.bool)
    return torch.tensor([each.words for each in inputs], dtype=torch.bool)


def _check_readable(policy: Policy, call: Call, given: Any) -> None:
    if call.source_ids is None and policy.needs_attention:
        raise ValueError(f"the policy {policy.name} needs input_ids beside the encoder's states")
    if given is None and policy.needs_source:
        if not call.has_encoder:
            raise ValueError("a decoder-only model's prompt is more than its source: pass source=")
        if call.source_ids is None:
            raise ValueError("without input_ids the source is unknown: pass source=")


def _read(
    processor: "SupportedLogitsProcessor",
    prefixes: list[str],
    vocabulary: Vocabulary,
    row: Tokens,
    given: str | None,
    start: Tokens,
) -> Input:
    read = vocabulary.read(row)
    policy = processor.policy_for(read)
    within = source_span(read, processor.prompt, prefixes)
    if policy.translated_numbers:  # What looks like an instruction may be there to be translated.
        text, span = (read[translation_request(read) :] if given is None else given), None
    elif isinstance(given, Passages):
        text, span = given, None
    elif given is None:
        text, span = read[within[0] : within[1]], None
    else:
        text, span = given, source_span(given, processor.prompt, prefixes)
    # A decoder prompt is the caller's own wording.
    allow = (*policy.allow, *filter(None, [vocabulary.decode(start).strip()]))
    source = Source(text, allow, span)
    source.encoded = EncodedSource(row, text, vocabulary)
    words = _words(vocabulary, row, read, within)
    return Input(policy, source, vocabulary, start, words, processor.checker)


def _words(vocabulary: Vocabulary, row: Tokens, text: str, span: Span) -> list[bool]:
    before, after = text[: span[0]].rstrip(), text[span[1] :].strip()
    first = vocabulary.boundaries(row, [len(before)])[0] if before else 0
    # `text` marks the unknown characters that decoding skips.
    end = span[1] - text.count("\ufffd", 0, span[1])
    last = vocabulary.boundaries(row, [end])[0] if after else len(row)
    return [
        first <= position < last and any(map(str.isalnum, vocabulary.text(token)))
        for position, token in enumerate(row)
    ]


def _vocabularies(shared: Vocabulary, call: Call) -> list[Vocabulary]:
    """A pointer-generator's vocabulary is extended by each source's own unknown words."""
    count = len(call.starts)
    if not hasattr(shared.tokenizer, "for_input"):
        return [shared] * count
    tensors = {k: call.per_input(v) for k, v in call.model_arguments.items() if torch.is_tensor(v)}
    return [Vocabulary(shared.tokenizer.for_input(tensors, row)) for row in range(count)]


def _task_prefixes(model: Any) -> list[str]:
    tasks = getattr(model.config, "task_specific_params", None) or {}
    prefixes = [getattr(model.config, "prefix", None), *(t.get("prefix") for t in tasks.values())]
    return [prefix for prefix in prefixes if prefix and prefix.strip()]
