"""Finding the text that must support each output of a call."""

from typing import TYPE_CHECKING, Any

from torch import Tensor

from ..policy import DEFAULT_CHECKER
from ..support.encoded import EncodedSource
from ..support.prompt import source_span
from ..support.source import Source
from .search import Tokens

if TYPE_CHECKING:
    from .processor import SupportedLogitsProcessor


def read_sources(
    processor: "SupportedLogitsProcessor",
    model: Any,
    ids: Tensor | None,
    mask: Tensor | None,
    given: str | list[str] | None,
    starts: list[Tokens],
) -> list[Source]:
    policy, vocabulary = processor.policy, processor.vocabulary
    if ids is not None and mask is not None:
        ids = ids.masked_fill(mask.to(ids.device) == 0, -1)
    rows = [()] * len(starts) if ids is None else [tuple(row) for row in ids.tolist()]
    if ids is None and policy.needs_attention:
        raise ValueError(f"the policy {policy.name} needs input_ids beside the encoder's states")
    if ids is None and given is None and (policy.checks_tokens or policy.checker is not None):
        raise ValueError("without input_ids the source is unknown: pass source=")
    texts = [given] * len(rows) if isinstance(given, str | None) else list(given)
    if len(texts) != len(rows) or (given is not None and not all(type(t) is str for t in texts)):
        raise ValueError(f"source must be one string, or one for each of the {len(rows)} inputs")
    sources = []
    for row, text, start in zip(rows, texts, starts, strict=True):
        read = vocabulary.read(row) if text is None else text
        span = source_span(read, processor.prompt, _task_prefixes(model))
        if text is None:
            read, span = read[span[0] : span[1]], (0, span[1] - span[0])
        # A decoder prompt is the caller's own wording.
        allow = (*policy.allow, *filter(None, [vocabulary.decode(start).strip()]))
        source = Source(read, allow, span, english_checker=policy.checker == DEFAULT_CHECKER)
        source.encoded = EncodedSource(row, read, vocabulary)
        sources.append(source)
    return sources


def word_positions(processor: "SupportedLogitsProcessor", model: Any, row: Tokens) -> list[bool]:
    """Which of the encoder's tokens are the source's. Attention pools on the others."""
    vocabulary = processor.vocabulary
    text = vocabulary.decode(row)
    start, end = source_span(text, processor.prompt, _task_prefixes(model))
    first = vocabulary.boundaries(row, [len(text[:start].rstrip())])[0] if start else 0
    last = vocabulary.boundaries(row, [end])[0] if text[end:].strip() else len(row)
    return [
        first <= position < last and bool(vocabulary.text(token).strip())
        for position, token in enumerate(row)
    ]


def _task_prefixes(model: Any) -> list[str]:
    tasks = getattr(model.config, "task_specific_params", None) or {}
    prefixes = [getattr(model.config, "prefix", None), *(t.get("prefix") for t in tasks.values())]
    return [prefix for prefix in prefixes if prefix and prefix.strip()]
