"""One cross-attention cache per input, whatever the number of beams."""

import copy
import inspect
from collections import Counter
from typing import Any

import torch
from torch import Tensor
from transformers import DynamicCache, EncoderDecoderCache
from transformers.cache_utils import Cache

from .architectures import cross_attention_modules
from .reading import Reading


def cross_attention(twin: Any, encoded: Any, mask: Tensor | None) -> Reading:
    modules = cross_attention_modules(twin)
    if modules:
        return SharedCrossAttention(modules, encoded, mask)
    return RepeatedCrossAttention(encoded, mask)


def rows_of(encoded: Any, rows: Any) -> Any:
    """Some rows of an encoder's output. A pointer's has more in it than the states."""
    fields = {name: value[rows] for name, value in encoded.items() if isinstance(value, Tensor)}
    return type(encoded)(**fields)


class RepeatedCrossAttention(Reading):
    """The ordinary path: each row gets a copy of its input's keys and values."""

    def __init__(self, encoded: Any, mask: Tensor | None) -> None:
        self.encoded, self.mask = encoded, mask
        self._cache = DynamicCache()
        self._whole: list[tuple[Tensor, Tensor]] = []
        self._selected: Any = None

    def cache(self, pooled: Cache) -> EncoderDecoderCache:
        return EncoderDecoderCache(pooled, self._cache)

    def arguments(self, inputs: list[int], ids: Tensor, past: int) -> dict[str, Any]:
        self._select(inputs)
        mask = None if self.mask is None else self.mask[inputs]
        encoded = rows_of(self.encoded, inputs)
        return {"decoder_input_ids": ids, "encoder_outputs": encoded, "attention_mask": mask}

    def close(self) -> None:
        self._cache.layers.clear()
        self._whole, self.encoded, self.weights = [], None, None

    def _select(self, inputs: list[int] | slice) -> None:
        self._whole = self._whole or [(layer.keys, layer.values) for layer in self._cache.layers]
        if inputs != self._selected:
            for layer, (keys, values) in zip(self._cache.layers, self._whole, strict=True):
                layer.keys, layer.values = keys[inputs], values[inputs]
            self._selected = inputs


class SharedCrossAttention(RepeatedCrossAttention):
    """Lays all rows of an input along the query axis, so that they read one cache."""

    takes_spans = True

    def __init__(self, modules: list[Any], encoded: Any, mask: Tensor | None) -> None:
        super().__init__(encoded, mask)
        states = encoded[0]
        self._padding = None
        if mask is not None and not mask.all():
            bias = torch.zeros_like(mask, dtype=states.dtype)
            self._padding = bias.masked_fill(mask == 0, torch.finfo(bias.dtype).min)[:, None, None]
        for module in modules:
            self._wrap(module, tapped=module is modules[-1])

    def arguments(self, inputs: list[int], ids: Tensor, past: int) -> dict[str, Any]:
        first, counts = min(inputs), Counter(inputs)
        self._inputs, self._beams = max(inputs) + 1 - first, max(counts.values())
        span = slice(first, first + self._inputs)
        self._select(span)
        seen: Counter[int] = Counter()
        places = []
        for index in inputs:
            places.append((index - first) * self._beams + seen[index])
            seen[index] += 1
        states = self.encoded[0]
        in_order = places == list(range(self._inputs * self._beams))
        self._places = None if in_order else torch.tensor(places, device=states.device)
        self._mask = self._padding
        if self._mask is not None:
            self._mask = self._mask[span].expand(-1, -1, self._beams * ids.shape[1], -1)
        if self._whole:  # The states are not read again, only their shape.
            states = states[:1, :1].expand(len(inputs), -1, -1)
        encoded = type(self.encoded)(last_hidden_state=states)
        return {"decoder_input_ids": ids, "encoder_outputs": encoded, "attention_mask": None}

    def _wrap(self, module: Any, tapped: bool) -> None:
        forward = module.forward
        names = list(inspect.signature(forward).parameters)
        mask_name = "mask" if "mask" in names else "attention_mask"
        asks = {"output_attentions": True} if tapped and "output_attentions" in names else {}
        if hasattr(module, "config") and (tapped or module.config._attn_implementation != "sdpa"):
            # Eager attention returns its weights, and flash attention takes no additive mask.
            module.config = copy.copy(module.config)
            module.config._attn_implementation = "eager"

        def folded(*args: Any, **kwargs: Any) -> tuple[Any, ...]:
            kwargs.update(zip(names, args, strict=False), **asks)
            hidden = kwargs["hidden_states"]
            width = hidden.shape[1]
            kwargs["hidden_states"], kwargs[mask_name] = self._fold(hidden), self._mask
            output, *rest = forward(**kwargs)
            if tapped:
                weights = [item for item in rest if isinstance(item, Tensor)][-1]
                self.weights = self._unfold(weights.transpose(1, 2), width)
            return self._unfold(output, width), *rest

        module.forward = folded

    def _fold(self, hidden: Tensor) -> Tensor:
        if self._places is not None:
            spaced = hidden.new_zeros(self._inputs * self._beams, *hidden.shape[1:])
            hidden = spaced.index_copy_(0, self._places.to(hidden.device), hidden)
        return hidden.reshape(self._inputs, -1, hidden.shape[-1])

    def _unfold(self, folded: Tensor, width: int) -> Tensor:
        rows = folded.reshape(-1, width, *folded.shape[2:])
        return rows if self._places is None else rows[self._places.to(rows.device)]
