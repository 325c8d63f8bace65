"""A twin of a model that computes the same values sooner."""

from functools import partial, wraps
from typing import Any

from torch import Tensor, nn

from .architectures import cross_attention_modules, hears
from .linear import accelerate_linear_layers
from .twin import twin


def fast_twin(model: Any, precision: str | None) -> Any:
    fast = twin(model)
    encoding = set(fast.get_encoder().modules()) if model.config.is_encoder_decoder else set()
    accelerate_linear_layers(fast, precision, set(fast.modules()) - encoding)
    for module in fast.modules():
        _fuse(module)
    if cross_attention_modules(fast) and not hears(fast):
        _skip_padding(fast.get_encoder())
    return fast


def _fuse(module: Any) -> None:
    """T5 spells out in several operators what torch has as one."""
    name = type(module).__name__
    if "forward" in vars(module):
        return
    if name == "NewGELUActivation":
        module.forward = partial(nn.functional.gelu, approximate="tanh")
    elif name == "Dropout" and not module.training:
        module.forward = lambda x: x
    elif name == "T5Attention" and module.has_relative_attention_bias:
        # Otherwise each layer copies the permuted bias again.
        compute = module.compute_bias
        module.compute_bias = lambda *args, **kwargs: compute(*args, **kwargs).contiguous()


def _skip_padding(encoder: Any) -> None:
    """A CPU gains nothing from batching long inputs, and pays for padding in time and memory."""
    forward = encoder.forward

    @wraps(forward)
    def one_by_one(*args: Any, **kwargs: Any) -> Any:
        mask = kwargs.get("attention_mask")
        wants_layers = kwargs.get("output_attentions") or kwargs.get("output_hidden_states")
        if args or wants_layers or mask is None or len(mask) == 1 or not mask.is_cpu:
            return forward(*args, **kwargs)
        states = []
        for row, kept in enumerate(mask):
            end = len(kept) - int(kept.flip(0).int().argmax())
            part = {
                name: value[row : row + 1, :end] if isinstance(value, Tensor) else value
                for name, value in kwargs.items()
            }
            encoded = forward(**part)
            states.append(nn.functional.pad(encoded[0][0], (0, 0, 0, len(kept) - end)))
        return type(encoded)(last_hidden_state=nn.utils.rnn.pad_sequence(states, batch_first=True))

    encoder.forward = one_by_one
