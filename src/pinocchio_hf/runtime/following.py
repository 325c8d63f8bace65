"""Making a plain `generate()` cheap, once all that it does is follow a known path."""

import weakref
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from transformers import DynamicCache, EncoderDecoderCache

from .architectures import cache_argument, cross_attention_modules
from .linear import kernels_by_weight


class _FastLinear(TorchFunctionMode):
    def __init__(self, twin: Any) -> None:
        super().__init__()
        self._kernels = kernels_by_weight(twin)

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is torch.nn.functional.linear and len(args) == 3 and id(args[1]) in self._kernels:
            return self._kernels[id(args[1])](args[0], bias=args[2])
        return func(*args, **(kwargs or {}))


def lighten(model: Any, twin: Any, arguments: dict[str, Any], beams: int, call: Any) -> None:
    """For the rest of one `generate()`, run only each input's first beam, on the twin's kernels.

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

    fast = _FastLinear(twin)

    # Torch calls a hook without the keywords if another thread is just adding or removing it.
    def narrow(module: Any, args: Any, kwargs: Any = None) -> Any:
        if kwargs is None or kwargs.get(name) is not theirs:
            return None
        kwargs = {k: v[::beams] if isinstance(v, Tensor) else v for k, v in kwargs.items()}
        states = type(encoded)(last_hidden_state=encoded[0][::beams])
        fast.__enter__()
        return args, kwargs | {name: ours, "encoder_outputs": states}

    def widen(module: Any, args: Any, kwargs: Any, output: Any = None) -> None:
        if type(kwargs) is dict and kwargs.get(name) is ours:
            fast.__exit__(None, None, None)
            if output is not None:  # None after an error
                output["logits"], output[name] = output.logits.repeat_interleave(beams, 0), theirs

    for hook in (
        model.register_forward_pre_hook(narrow, with_kwargs=True),
        model.register_forward_hook(widen, with_kwargs=True, always_call=True),
    ):
        weakref.finalize(call, hook.remove)
