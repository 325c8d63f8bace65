"""A base for logits processors that read cross-attention, inside a plain `generate()`."""

import copy
import inspect
import threading
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn
from transformers import LogitsProcessor

from .architectures import cross_attention_modules, has_pointer
from .twin import shallow_copy


class AttentionProcessor(LogitsProcessor, ABC):
    """Fill in `rescore`. One processor serves any number of calls and threads of its model.

    Its hooks only note what the last cross-attention layer was given, and go when it does. The
    weights are computed on demand, so the model keeps its fast attention.
    """

    def __init__(self, model: Any) -> None:
        self._watcher = _Watcher(
            model.get_base_model() if hasattr(model, "get_base_model") else model
        )

    @abstractmethod
    def rescore(
        self, scores: Tensor, source_ids: Tensor, attention: Tensor, coverage: Tensor
    ) -> Tensor:
        """New scores, from logits or log-probabilities. What is -inf must stay so.

        The others are (row, source position). `attention` is the last layer's mean over heads, 0
        on padding, and `coverage` its sum over the row's earlier steps.
        """

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        seen = self._watcher.step(input_ids)
        return self.rescore(scores, *(tensor.to(scores.device) for tensor in seen))


@dataclass
class _Seen(threading.local):
    """What this thread's passes left."""

    #: The encoder's last input, and a little of its output to know it by.
    encoded: tuple[Tensor, Tensor] | None = None
    #: The last cross-attention module's arguments, until the model's pass ends.
    arguments: Any = None
    #: The last pass. It is emptied when that pass's output is dropped.
    last: dict[str, Any] = field(default_factory=dict)
    #: The step before: its prefixes, source ids, and coverage with its own attention added.
    before: tuple[Tensor, Tensor, Tensor] | None = None


class _Watcher:
    def __init__(self, model: Any) -> None:
        self._seen = _Seen()
        self._tapped: Any = None
        self._hook(model, self._note_pass)
        # Pointer models return their attention, and their encoders the source's ids.
        if not has_pointer(model):
            modules = cross_attention_modules(model)
            if not modules:
                raise ValueError(
                    f"cross-attention weights cannot be read from {type(model).__name__}"
                )
            self._tapped = modules[-1]
            self._hook(self._tapped, self._note_arguments)
            self._hook(model.get_encoder(), self._note_source)

    def _hook(self, module: nn.Module, note: Callable[..., None]) -> None:
        handle = module.register_forward_hook(_Hook(module, note), with_kwargs=True)
        weakref.finalize(self, handle.remove)

    def _note_source(self, args: Any, kwargs: Any, output: Any) -> None:
        ids = args[0] if args else kwargs.get("input_ids")
        self._seen.encoded = None if ids is None else (ids, _mark(output[0]))

    def _note_arguments(self, args: Any, kwargs: Any, output: Any) -> None:
        self._seen.arguments = None if output[0].requires_grad else (args, kwargs)

    def _note_pass(self, args: Any, kwargs: Any, output: Any) -> None:
        seen = self._seen
        seen.last, arguments, seen.arguments = {}, seen.arguments, None
        if kwargs.get("encoder_outputs") is not None and not isinstance(output, tuple):
            weights = output.cross_attentions[-1] if self._tapped is None else None
            seen.last.update(
                encoded=kwargs["encoder_outputs"], arguments=arguments, weights=weights
            )
            weakref.finalize(output, seen.last.clear)

    def step(self, prefixes: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The source ids, attention and coverage of the pass that has just scored `prefixes`."""
        seen = self._seen
        if not seen.last:
            raise RuntimeError(
                "this processor works in generate() of the model that it was made for"
            )
        weights = seen.last["weights"] if self._tapped is None else self._replay()
        weights = _spread(weights.float().mean(1), len(prefixes))
        attention, coverage = weights[:, -1], weights[:, :-1].sum(1)
        if weights.shape[1] == prefixes.shape[1]:  # The pass had no cache to go on from.
            source_ids = _spread(self._source_ids(seen.last["encoded"]), len(prefixes))
        elif seen.before is not None and seen.before[0].shape[1] + 1 == prefixes.shape[1]:
            earlier, source_ids, covered = seen.before
            coverage = covered[_parents(earlier, prefixes, source_ids).to(covered.device)]
        else:
            raise RuntimeError("this processor must see every step: give no cache and no assistant")
        seen.before = prefixes.clone(), source_ids, coverage + attention
        return source_ids, attention, coverage

    def _source_ids(self, encoded: Any) -> Tensor:
        if self._tapped is None:
            return encoded.source_ids
        if self._seen.encoded is not None:
            ids, mark = self._seen.encoded
            if torch.equal(_spread(mark, len(encoded[0])), _mark(encoded[0])):
                return ids
        raise ValueError("this processor needs the source's ids: give generate() input_ids")

    def _replay(self) -> Tensor:
        """Run the layer again, eagerly. Its keys and values are cached, so nothing changes."""
        module, (args, kwargs) = shallow_copy(self._tapped), self._seen.last["arguments"]
        names = list(inspect.signature(module.forward).parameters)
        kwargs = kwargs | dict(zip(names, args, strict=False))
        if "output_attentions" in names:
            kwargs["output_attentions"] = True
        if hasattr(module, "config"):
            module.config = copy.copy(module.config)
            module.config._attn_implementation = "eager"
        name = "mask" if "mask" in names else "attention_mask"
        kwargs[name] = _additive(kwargs.get(name), kwargs["hidden_states"].dtype)
        return [item for item in module.forward(**kwargs)[1:] if isinstance(item, Tensor)][-1]


class _Hook:
    """Holds nothing alive, and is idle on any copy of its module, a pickled one included."""

    def __init__(self, module: Any = None, note: Any = None) -> None:
        self._targets = None if note is None else (weakref.ref(module), weakref.WeakMethod(note))

    # Torch calls a hook without the keywords if another thread is just adding or removing it.
    def __call__(self, module: Any, *seen: Any) -> None:
        own, note = (target() for target in self._targets) if self._targets else (None, None)
        if module is own and note is not None and len(seen) == 3:
            note(*seen)

    def __reduce__(self) -> Any:
        return _Hook, ()


def _mark(states: Tensor) -> Tensor:
    return states[..., 0].detach().clone()


def _spread(tensor: Tensor, rows: int) -> Tensor:
    """From a row for each input to a row for each beam."""
    return tensor.repeat_interleave(rows // len(tensor), 0)


def _parents(earlier: Tensor, prefixes: Tensor, source_ids: Tensor) -> Tensor:
    """For each prefix, a row of the step before that it continues, with the same source."""
    rows = torch.cat([earlier, prefixes[:, :-1]])
    sources = source_ids.to(rows.device).repeat(2, 1)
    kinds = torch.cat([sources, rows], 1).unique(dim=0, return_inverse=True)[1].view(2, -1)
    return (kinds[1, :, None] == kinds[0]).int().argmax(1)


def _additive(mask: Tensor | None, dtype: torch.dtype) -> Tensor | None:
    """Eager attention adds its mask. That of SDPA is boolean, and that of flash attention flat."""
    if mask is None or mask.is_floating_point():
        return mask
    mask = mask[:, None, None] if mask.ndim == 2 else mask
    return torch.zeros_like(mask, dtype=dtype).masked_fill(mask == 0, torch.finfo(dtype).min)
