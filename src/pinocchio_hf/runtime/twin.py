"""Private copies of a module tree that share its weights.

Each call works on its own twin, so the user's model is never hooked or patched, and threads
share nothing but weights.
"""

import inspect
from functools import partial
from types import MethodType
from typing import Any, TypeVar

from torch import nn

M = TypeVar("M", bound=nn.Module)


def shallow_copy(module: nn.Module, cls: type | None = None) -> Any:
    """A module with the same children and weights, whose attributes can be set freely."""
    copy: Any = object.__new__(cls or type(module))
    state = copy.__dict__
    state.update(module.__dict__)
    state.pop("_compiled_call_impl", None)
    for name in ("_forward_hooks", "_forward_pre_hooks"):
        state[name] = state[name].copy()
    if "forward" in state:
        for name in {"forward", "_old_forward"} & state.keys():
            state[name] = _rebound(state[name], module, copy)
    return copy


def twin(module: M) -> M:
    copy = shallow_copy(module)
    copy.__dict__["_modules"] = {
        name: child if child is None else twin(child) for name, child in module._modules.items()
    }
    return copy


def _rebound(forward: Any, old: nn.Module, new: nn.Module) -> Any:
    """accelerate and torch.compile leave a `forward` on the instance, bound to the original."""
    if isinstance(forward, partial) and forward.args[:1] == (old,):
        rebound = partial(forward.func, new, *forward.args[1:], **forward.keywords)
        rebound.__dict__.update(forward.__dict__)
        return rebound
    method = inspect.unwrap(forward, stop=inspect.ismethod)
    return MethodType(method.__func__, new) if getattr(method, "__self__", None) is old else forward
