"""A trainable pointer with coverage, on top of a pretrained encoder-decoder."""

import copy
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModelForSeq2SeqLM, DynamicCache, DynamicLayer, initialization
from transformers.modeling_outputs import BaseModelOutput

from ..runtime.architectures import cache_argument
from .base import EncodedSource, PointerModel, Steps, has_past, recall, remember
from .config import PointerHeadConfig
from .mixture import attend

# What the head's config takes from the backbone's, for code that looks for it there.
_INHERITED = ("task_specific_params", "prefix", "max_position_embeddings")
_TOKENS = ("pad_token_id", "eos_token_id", "decoder_start_token_id")
# Lets a few scalars move as far as the matrices' outputs do, at one learning rate.
_SCALAR_GAIN = 10.0


class Pointer(nn.Module):
    """Scores each source place by the two states, and by three weighted signs.

    They are the backbone's log-probability of the token there, whether it follows the token
    just written, and its coverage. The first makes the untrained pointer the backbone's own
    choice among the source's tokens, so little data is enough.
    """

    def __init__(self, source_size: int, state_size: int, size: int) -> None:
        super().__init__()
        self.key = nn.Linear(source_size, size)
        self.query = nn.Linear(state_size, size)
        self.gate = nn.Linear(size + state_size + 1, 1)
        self.signs = nn.Parameter(torch.empty(3))

    def forward(
        self,
        ids: Tensor,
        state: Tensor,
        vocabulary: Tensor,
        source: EncodedSource,
        covered: Tensor,
        use_coverage: bool,
    ) -> Steps:
        likely, follows, repeats = self.signs.float() * _SCALAR_GAIN
        state, keys = _normalized(state, self.query), source.features
        prior = vocabulary.gather(-1, source.source_ids[:, None].expand(-1, ids.shape[1], -1))
        continues = functional.pad(source.source_ids[:, None, :-1] == ids[..., None], (1, 0))
        scores = self.query(state) @ keys.mT / keys.shape[-1] ** 0.5
        scores = scores + (1 + likely) * prior + follows * continues
        steps = []
        for score in scores.unbind(1):
            attention = attend(score + repeats * covered * use_coverage, source.source_mask)
            steps.append((attention, covered))
            covered = covered + attention
        attention, coverage = (torch.stack(parts, 1) for parts in zip(*steps, strict=True))
        # How likely the backbone finds what is pointed at.
        agreement = (attention * prior.exp()).sum(-1, keepdim=True).to(state.dtype)
        context = attention.to(keys.dtype) @ keys
        gate = self.gate(torch.cat([context, state, agreement * _SCALAR_GAIN], -1))[..., 0]
        return Steps(vocabulary, attention, coverage, gate)


class _Encoder(nn.Module):
    main_input_name = "input_ids"

    def __init__(self, encoder: nn.Module, key: nn.Linear) -> None:
        super().__init__()
        self.encoder, self.key = encoder, key

    def forward(
        self, input_ids: Tensor, attention_mask: Tensor | None = None, **_: Any
    ) -> EncodedSource:
        states = self.encoder(input_ids=input_ids, attention_mask=attention_mask)[0]
        mask = torch.ones_like(input_ids) if attention_mask is None else attention_mask
        return EncodedSource(
            states, self.key(_normalized(states, self.key)), input_ids, mask.bool()
        )


def _normalized(states: Tensor, layer: nn.Linear) -> Tensor:
    """Checkpoints' states differ in scale by orders of magnitude."""
    return functional.layer_norm(states, states.shape[-1:]).to(layer.weight.dtype)


class PointerHeadForConditionalGeneration(PointerModel):
    config_class = PointerHeadConfig
    _supports_sdpa = True

    def __init__(self, config: PointerHeadConfig, backbone: Any = None) -> None:
        super().__init__(config)
        self.backbone = backbone or AutoModelForSeq2SeqLM.from_config(config.backbone)
        sizes = (self.backbone.get_input_embeddings(), self.backbone.get_output_embeddings())
        source_size, state_size = (layer.weight.shape[1] for layer in sizes)
        self.pointer = Pointer(source_size, state_size, config.attention_size)
        self._cache_layer = config.get_text_config(decoder=True).num_hidden_layers
        self.post_init()

    @classmethod
    def from_backbone(cls, backbone: Any, **settings: Any) -> "PointerHeadForConditionalGeneration":
        """A new head on a model, or on a checkpoint's name. `settings` are the config's."""
        if not isinstance(backbone, nn.Module):
            backbone = AutoModelForSeq2SeqLM.from_pretrained(backbone)
        if isinstance(backbone, PointerModel):
            raise ValueError("this model has a pointer already")
        inherited = {name: getattr(backbone.config, name, None) for name in _INHERITED}
        inherited |= {name: getattr(backbone.generation_config, name) for name in _TOKENS}
        if inherited["decoder_start_token_id"] is None:  # As generate() does.
            inherited["decoder_start_token_id"] = backbone.generation_config.bos_token_id
        if missing := [name for name in _TOKENS if inherited[name] is None]:
            raise ValueError(f"the backbone's generation config has no {missing[0]}")
        config = PointerHeadConfig(backbone=backbone.config, **inherited | settings)
        model = cls(config, backbone)
        model.pointer.to(backbone.device)
        model.name_or_path = backbone.name_or_path
        model.generation_config = copy.deepcopy(backbone.generation_config)
        return model.eval()

    def init_weights(self) -> None:
        """The backbone has its weights. The inherited method would tie or redraw some of them."""
        self._init_weights(self.pointer)

    def _init_weights(self, module: nn.Module) -> None:
        if module is self.pointer:
            # The head starts by generating, and so close to its backbone.
            initialization.xavier_uniform_(module.key.weight)
            for weight in (module.key.bias, *module.query.parameters(), module.signs):
                initialization.zeros_(weight)
            initialization.zeros_(module.gate.weight)
            initialization.constant_(module.gate.bias, 2.0)

    def train(self, mode: bool = True) -> Any:
        """Freezing is done here, since loading a checkpoint makes every weight trainable."""
        super().train(mode)
        if mode and self.config.freeze_backbone:
            self.backbone.requires_grad_(False).eval()
        return self

    def get_encoder(self, *_: Any, **__: Any) -> nn.Module:
        # Made on demand: as a child it would give the backbone's weights a second name.
        return _Encoder(self.backbone.get_encoder(), self.pointer.key)

    def get_input_embeddings(self) -> nn.Module:
        return self.backbone.get_input_embeddings()

    def decode(
        self, ids: Tensor, source: EncodedSource, attention_mask: Tensor | None, cache: Any
    ) -> Steps:
        covered = torch.zeros_like(source.source_mask, dtype=torch.float32)
        if has_past(cache):
            covered, _ = recall(cache, self._cache_layer)
        elif cache is not None and any(cache.cross_attention_cache.is_sliding):
            cache.cross_attention_cache = (
                DynamicCache()
            )  # The decoder's window is not the source's.
        output = self.backbone(
            encoder_outputs=BaseModelOutput(source.last_hidden_state),
            attention_mask=attention_mask,
            decoder_input_ids=ids,
            use_cache=cache is not None,
            output_hidden_states=True,
            **{cache_argument(self.backbone): cache},
        )
        vocabulary = self.vocabulary_distribution(output.logits)
        state = output.decoder_hidden_states[-1]
        steps = self.pointer(ids, state, vocabulary, source, covered, self.config.use_coverage)
        if cache is not None:
            own = cache.self_attention_cache
            if own.layer_class_to_replicate is None and len(own.layers) == self._cache_layer:
                own.layers.append(DynamicLayer())  # generate() made only the backbone's layers.
            after = steps.coverage + steps.attention
            remember(cache, self._cache_layer, after, after[..., :1])
        return steps
