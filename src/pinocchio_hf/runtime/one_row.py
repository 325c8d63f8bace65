"""Sparing a running beam search the beams that have nothing to do."""

import weakref
from typing import Any

import torch
from torch import Tensor
from transformers import DynamicCache, EncoderDecoderCache

from .architectures import cache_argument, cross_attention_modules


def compute_first_beams_only(model: Any, arguments: dict[str, Any], beams: int, call: Any) -> None:
    """For the rest of one `generate()`, run each input's first beam and repeat its logits.

    The hooks act only on that call's cache, and go when the object `call` does.
    """
    name = cache_argument(model)
    theirs = arguments.get(name)
    if not cross_attention_modules(model) or not isinstance(theirs, EncoderDecoderCache):
        return
    if type(theirs.self_attention_cache) is not DynamicCache:
        return
    ours = EncoderDecoderCache(theirs.self_attention_cache, theirs.cross_attention_cache)
    encoded = arguments["encoder_outputs"]
    ours.batch_select_indices(torch.arange(0, len(encoded[0]), beams))
    # Beam search re-orders its cache at every step, which costs nothing if it is empty.
    theirs.self_attention_cache, theirs.cross_attention_cache = DynamicCache(), DynamicCache()

    # Torch calls a hook without the keywords if another thread is just adding or removing it.
    def narrow(module: Any, args: Any, kwargs: Any = None) -> Any:
        if kwargs is None or kwargs.get(name) is not theirs:
            return None
        kwargs = {k: v[::beams] if isinstance(v, Tensor) else v for k, v in kwargs.items()}
        states = type(encoded)(last_hidden_state=encoded[0][::beams])
        return args, kwargs | {name: ours, "encoder_outputs": states}

    def widen(module: Any, args: Any, output: Any) -> None:
        if getattr(output, name, None) is ours:
            output["logits"], output[name] = output.logits.repeat_interleave(beams, 0), theirs

    for hook in (
        model.register_forward_pre_hook(narrow, with_kwargs=True),
        model.register_forward_hook(widen),
    ):
        weakref.finalize(call, hook.remove)
