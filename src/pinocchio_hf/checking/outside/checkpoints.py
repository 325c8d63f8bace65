"""Reads a checker's files, and never runs code that comes with them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
import transformers as hf

from ...runtime.constant_inputs import remember_position_projections
from ...runtime.linear import accelerate_linear_layers


@contextmanager
def reading(name: str) -> Iterator[None]:
    try:
        yield
    # The hub, safetensors and tokenizers each have errors of their own.
    except Exception as error:
        raise OSError(f"cannot load the checker {name}: {error}") from error


def read_config(name: str) -> dict[str, Any]:
    with reading(name):
        config, _ = hf.PreTrainedConfig.get_config_dict(name)
        if not config:
            raise OSError("it has no config.json")
    return config


def read_tokenizer(name: str, home: str | None = None) -> Any:
    with reading(name):
        return hf.AutoTokenizer.from_pretrained(home or name, trust_remote_code=False)


def read_model(kind: Any, name: str, **options: Any) -> Any:
    """Refuses a checkpoint that lacks weights, which transformers would fill at random."""
    # Checkpoints stored in float16 would otherwise run in it, slowly, on a CPU.
    options.setdefault("dtype", torch.float32)
    with reading(name):
        model, found = kind.from_pretrained(
            name, output_loading_info=True, trust_remote_code=False, **options
        )
    if missing := sorted(found["missing_keys"]):
        raise ValueError(
            f"{name} is not a checker: it has no trained classifier head, or is incomplete "
            f"(it lacks {', '.join(missing[:3])})"
        )
    return model


def make_fast(model: Any, device: str | None, precision: str | None) -> Any:
    """For a private model only."""
    from sentence_transformers.util import get_device_name

    model.to(device or get_device_name())
    accelerate_linear_layers(model, precision)
    remember_position_projections(model)
    return model
