"""The settings of the network and of the head."""

import copy
from typing import Any

from transformers import AutoConfig, PreTrainedConfig


class PointerConfig(PreTrainedConfig):
    """What both models have."""

    is_encoder_decoder: bool = True
    #: Whether attention reads the coverage vector, and the loss includes the coverage loss.
    use_coverage: bool = True
    coverage_weight: float = 1.0

    keys_to_ignore_at_inference = [
        *("cache", "past_key_values", "cross_attentions"),
        *("p_gen", "coverage", "coverage_loss"),
    ]


class PointerGeneratorConfig(PointerConfig):
    """The defaults are the paper's."""

    model_type = "pinocchio_pointer_generator"
    #: The cache has the LSTM's states in one layer, and the context and the coverage in another.
    num_hidden_layers = 2

    use_pointer: bool = True
    vocab_size: int = 50_000
    hidden_size: int = 256
    embedding_size: int = 128
    #: Also the most unknown words that one source may have.
    max_source_tokens: int = 400
    max_target_tokens: int = 100
    beam_size: int = 4
    learning_rate: float = 0.15
    initial_accumulator: float = 0.1
    max_grad_norm: float = 2.0
    #: The paper has neither. Both help on little data.
    dropout: float = 0.0
    word_dropout: float = 0.0

    pad_token_id: int = 0
    unk_token_id: int = 1
    bos_token_id: int = 2
    decoder_start_token_id: int = 2
    eos_token_id: int = 3

    @property
    def extended_vocab_size(self) -> int:
        """The width of the logits: the vocabulary, then each source's own unknown words."""
        return self.vocab_size + self.max_source_tokens

    def get_text_config(self, *args: Any, **kwargs: Any) -> Any:
        """`generate()` reads the width of the logits here."""
        text = copy.copy(self)
        text.vocab_size, text.max_source_tokens = self.extended_vocab_size, 0
        return text


class PointerHeadConfig(PointerConfig):
    model_type = "pinocchio_pointer_head"
    sub_configs = {"backbone": AutoConfig}
    has_no_defaults_at_init = True

    #: The pretrained encoder-decoder's config.
    backbone: Any = None
    freeze_backbone: bool = True
    attention_size: int = 64

    def __post_init__(self, **kwargs: Any) -> None:
        if isinstance(self.backbone, dict):
            self.backbone = AutoConfig.for_model(**self.backbone)
        if not getattr(self.backbone, "is_encoder_decoder", False):
            raise ValueError("a pointer head needs an encoder-decoder model as its backbone")
        kwargs.setdefault("attn_implementation", {"backbone": self.backbone._attn_implementation})
        super().__post_init__(**kwargs)

    def get_text_config(self, *args: Any, **kwargs: Any) -> Any:
        return self.backbone.get_text_config(*args, **kwargs)
