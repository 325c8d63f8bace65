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
    "whisper": "encoder_attn",
    "longt5": "EncDecAttention",
    "mt5": "EncDecAttention",
    "t5": "EncDecAttention",
    "t5gemma": "cross_attn",
    "bert": "crossattention.self",
    "roberta": "crossattention.self",
}
_TRANSLATORS = ("fsmt", "m2m_100", "marian", "nllb-moe", "seamless_m4t", "seamless_m4t_v2")
# Layers whose whole memory is a key and a value per token, and can be taken back.
_ATTENTION_LAYERS = {"full_attention", "sliding_attention", "chunked_attention"}


def hears(model: Any) -> bool:
    return bool(model.config.model_type == "whisper")


def translates(model: Any, tokenizer: Any) -> bool:
    """mBART also summarises, so there the tokenizer's two languages tell."""
    source, target = (getattr(tokenizer, side, None) for side in ("src_lang", "tgt_lang"))
    return model.config.model_type in _TRANSLATORS or bool(source and target and source != target)


def check_model(model: Any) -> None:
    name, config = type(model).__name__, model.config
    if not model.can_generate() or not (model.main_input_name == "input_ids" or hears(model)):
        raise ValueError(f"{name} is neither a model that generates from text nor Whisper")
    if not config.is_encoder_decoder:
        layers = set(getattr(config.get_text_config(), "layer_types", None) or ())
        takes_cache = cache_argument(model) in inspect.signature(model.forward).parameters
        if getattr(model, "_is_stateful", False) or layers - _ATTENTION_LAYERS or not takes_cache:
            raise ValueError(f"{name} keeps a running state, which cannot be stepped back")


def cross_attention_modules(model: Any) -> list[nn.Module]:
    """In layer order. Empty for an architecture that is not in the table."""
    if not model.config.is_encoder_decoder:
        return []
    suffix = _CROSS_ATTENTION.get(_half(model, "decoder").model_type)
    return [m for name, m in model.named_modules() if suffix and name.endswith(f".{suffix}")]


def has_pointer(model: Any) -> bool:
    """This package's own models, which return their attention with every pass."""
    return bool(model.config.model_type.startswith("pinocchio_"))


def gives_attention(model: Any) -> bool:
    return has_pointer(model) or bool(cross_attention_modules(model))


def cache_argument(model: Any) -> str:
    return "cache" if "cache" in inspect.signature(model.forward).parameters else "past_key_values"


def input_limit(model: Any) -> int | None:
    """The most tokens that the encoder has positions for; None if its positions are relative."""
    limit = getattr(model.config, "max_source_tokens", None)  # A pointer-generator's
    return limit or _positions(_half(model, "encoder"), "encoder")


def output_limit(model: Any) -> int | None:
    config = _half(model, "decoder")
    return config.max_target_positions if hears(model) else _positions(config, "decoder")


def _half(model: Any, side: str) -> Any:
    composed = model.config.model_type == "encoder-decoder"
    return getattr(model.config, side) if composed else model.config


def _positions(config: Any, side: str) -> int | None:
    config = getattr(config, "backbone", None) or config  # Under a pointer head
    limit = getattr(config, f"max_{side}_position_embeddings", None)
    limit = limit or getattr(config, "max_position_embeddings", None)
    # RoBERTa's table starts after the padding index.
    return limit - config.pad_token_id - 1 if limit and "roberta" in config.model_type else limit
