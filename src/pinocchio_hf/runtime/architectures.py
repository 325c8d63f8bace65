"""Where each architecture keeps what we need."""

import inspect
from typing import Any

from torch import nn

# The end of the name of each cross-attention module, by the decoder's model type. These take the
# shared-cache path and give attention weights; any other architecture takes the ordinary path.
_CROSS_ATTENTION = {
    "bart": "encoder_attn",
    "blenderbot": "encoder_attn",
    "blenderbot-small": "encoder_attn",
    "led": "encoder_attn",
    "m2m_100": "encoder_attn",
    "marian": "encoder_attn",
    "mbart": "encoder_attn",
    "pegasus": "encoder_attn",
    "plbart": "encoder_attn",
    "longt5": "EncDecAttention",
    "mt5": "EncDecAttention",
    "t5": "EncDecAttention",
    "t5gemma": "cross_attn",
    "bert": "crossattention.self",
    "roberta": "crossattention.self",
}


def cross_attention_modules(model: Any) -> list[nn.Module]:
    """In layer order. Empty for an architecture that is not in the table."""
    suffix = _CROSS_ATTENTION.get(_half(model, "decoder").model_type)
    return [m for name, m in model.named_modules() if suffix and name.endswith(f".{suffix}")]


def cache_argument(model: Any) -> str:
    return "cache" if "cache" in inspect.signature(model.forward).parameters else "past_key_values"


def input_limit(model: Any) -> int | None:
    """The most tokens that the encoder has positions for; None if its positions are relative."""
    return _positions(_half(model, "encoder"), "encoder")


def output_limit(model: Any) -> int | None:
    return _positions(_half(model, "decoder"), "decoder")


def _half(model: Any, side: str) -> Any:
    composed = model.config.model_type == "encoder-decoder"
    return getattr(model.config, side) if composed else model.config


def _positions(config: Any, side: str) -> int | None:
    limit = getattr(config, f"max_{side}_position_embeddings", None)
    limit = limit or getattr(config, "max_position_embeddings", None)
    # RoBERTa's table starts after the padding index.
    return limit - config.pad_token_id - 1 if limit and "roberta" in config.model_type else limit
