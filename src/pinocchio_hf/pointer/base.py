"""What the network and the head share: the forward pass round a decoder, its state and its loss."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor
from transformers import DynamicCache, EncoderDecoderCache, GenerationMixin, PreTrainedModel
from transformers.modeling_outputs import Seq2SeqLMOutput
from transformers.utils import ModelOutput

from ..runtime.coverage import overlap
from .mixture import IMPOSSIBLE, final_distribution, widened

_CACHE = "cache" if "cache" in Seq2SeqLMOutput.__dataclass_fields__ else "past_key_values"
_IGNORED = -100


@dataclass
class EncodedSource(ModelOutput):
    """All that a decoder needs of its source. Each field has the batch first."""

    last_hidden_state: Any = None
    #: The source's side of the attention scores.
    features: Any = None
    source_ids: Any = None
    source_mask: Any = None
    #: The network's first cell and hidden states, side by side.
    initial_state: Any = None


@dataclass
class PointerOutput(Seq2SeqLMOutput):
    """`logits` is the log of the final distribution; `cross_attentions` has the pointer's."""

    #: (batch, step); None without a pointer.
    p_gen: Tensor | None = None
    #: (batch, step, source): the attention of all earlier steps.
    coverage: Tensor | None = None
    #: The mean over target tokens. `loss` includes it only if the model uses coverage.
    coverage_loss: Tensor | None = None


class Steps(NamedTuple):
    """A decoder's work, each (batch, step, ...)."""

    #: log P_vocab, in float32.
    vocabulary: Tensor
    attention: Tensor
    coverage: Tensor
    #: The logit of p_gen.
    gate: Tensor | None


class PointerModel(PreTrainedModel, GenerationMixin):
    # The loss is a mean already, so the Trainer must scale it when it accumulates gradients.
    accepts_loss_kwargs = False

    def decode(
        self, ids: Tensor, source: EncodedSource, attention_mask: Tensor | None, cache: Any
    ) -> Steps:
        raise NotImplementedError

    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        decoder_input_ids: Tensor | None = None,
        encoder_outputs: EncodedSource | None = None,
        labels: Tensor | None = None,
        unknown_words: Tensor | None = None,
        cache: Any = None,
        past_key_values: Any = None,
        use_cache: bool | None = None,
        **kwargs: Any,
    ) -> PointerOutput:
        """`unknown_words` is the tokenizer's, and is not read. The cache goes by either name."""
        source = encoder_outputs
        if source is None and input_ids is not None:
            source = self.get_encoder()(input_ids=input_ids, attention_mask=attention_mask)
        if not isinstance(source, EncodedSource):
            raise ValueError("a pointer needs input_ids, or the output of its own get_encoder()")
        if decoder_input_ids is None:
            if labels is None:
                raise ValueError("give decoder_input_ids or labels")
            decoder_input_ids = self.prepare_decoder_input_ids_from_labels(labels)
        cache = past_key_values if cache is None else cache
        if cache is None and use_cache:
            cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
        if cache is not None and cache.is_compileable:
            raise ValueError("a pointer model cannot use a static cache")
        steps = self.decode(decoder_input_ids, source, attention_mask, cache)
        width = getattr(self.config, "extended_vocab_size", steps.vocabulary.shape[-1])
        if steps.gate is None:
            logits = widened(steps.vocabulary, width)
        else:
            logits = final_distribution(
                steps.vocabulary, steps.attention, steps.gate, source.source_ids, width
            )
        return PointerOutput(
            **({} if labels is None else self._losses(logits, steps, labels)),
            logits=logits,
            cross_attentions=(steps.attention[:, None],),
            p_gen=None if steps.gate is None else steps.gate.float().sigmoid(),
            coverage=steps.coverage,
            **{_CACHE: cache},
        )

    def _losses(self, logits: Tensor, steps: Steps, labels: Tensor) -> dict[str, Tensor]:
        counted = (labels != _IGNORED) & (labels != self._unwritten_id())
        share = counted / counted.sum().clamp(min=1)
        targets = labels.clamp(min=0)
        if steps.gate is None:
            targets = targets.masked_fill(
                labels >= steps.vocabulary.shape[-1], self.config.unk_token_id
            )
        loss = -(logits.gather(-1, targets[..., None])[..., 0] * share).sum()
        repeated = (overlap(steps.attention, steps.coverage) * share).sum()
        if self.config.use_coverage:
            loss = loss + self.config.coverage_weight * repeated
        return {"loss": loss, "coverage_loss": repeated}

    def _unwritten_id(self) -> int:
        """Padding, unless it is also the end token."""
        pad, end = self.config.pad_token_id, self.config.eos_token_id
        return _IGNORED if pad in (end if isinstance(end, list) else [end]) else int(pad)

    def vocabulary_distribution(self, logits: Tensor) -> Tensor:
        """log P_vocab, with nothing on padding."""
        bias = torch.zeros(logits.shape[-1], device=logits.device)
        if self._unwritten_id() != _IGNORED:
            bias[self._unwritten_id()] = IMPOSSIBLE
        return (logits + bias).log_softmax(-1)

    def prepare_decoder_input_ids_from_labels(self, labels: Tensor) -> Tensor:
        ids = labels.roll(1, -1)
        ids[:, 0] = self.config.decoder_start_token_id
        return ids.masked_fill(ids == _IGNORED, self.config.pad_token_id)


def recall(cache: Any, layer: int) -> tuple[Tensor, Tensor]:
    """The state after the last decoded position."""
    stored = cache.self_attention_cache.layers[layer]
    return stored.keys[:, 0, -1], stored.values[:, 0, -1]


def remember(cache: Any, layer: int, first: Tensor, second: Tensor) -> None:
    """Recurrent state rides in the cache, a column a position, so beam search re-orders it."""
    cache.self_attention_cache.update(first[:, None], second[:, None], layer)


def has_past(cache: Any) -> bool:
    return cache is not None and cache.get_seq_length() > 0
