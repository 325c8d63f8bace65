"""The paper's network. Its config's switches give the baseline, the pointer and coverage."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import initialization

from .base import EncodedSource, PointerModel, Steps, has_past, recall, remember
from .config import PointerGeneratorConfig
from .encoder import Encoder
from .mixture import attend


class PointerGeneratorForConditionalGeneration(PointerModel):
    config_class = PointerGeneratorConfig

    def __init__(self, config: PointerGeneratorConfig) -> None:
        super().__init__(config)
        hidden, embedding = config.hidden_size, config.embedding_size
        self.encoder = Encoder(config)
        self.merge = nn.Linear(embedding + 2 * hidden, embedding)
        self.cell = nn.LSTMCell(embedding, hidden)
        self.query = nn.Linear(2 * hidden, 2 * hidden)
        self.score = nn.Linear(2 * hidden, 1, bias=False)
        self.output = nn.Linear(3 * hidden, hidden)
        self.vocabulary = nn.Linear(hidden, config.vocab_size)
        self.dropout = nn.Dropout(config.dropout)
        if config.use_pointer:
            self.gate = nn.Linear(4 * hidden + embedding, 1)
        if config.use_coverage:
            self.coverage_feature = nn.Parameter(torch.empty(2 * hidden))
        self.generation_config.update(
            num_beams=config.beam_size,
            max_length=config.max_target_tokens + 1,
            suppress_tokens=[config.unk_token_id],
        )
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        if module is self and self.config.use_coverage:
            # Adding coverage to a trained model changes nothing at first.
            initialization.zeros_(self.coverage_feature)
        elif isinstance(module, nn.Embedding):
            initialization.normal_(module.weight, std=0.5)
        elif module is not self:
            for weight in module.parameters(recurse=False):
                fill = initialization.xavier_uniform_ if weight.ndim > 1 else initialization.zeros_
                fill(weight)

    def get_input_embeddings(self) -> nn.Module:
        return self.encoder.embedding

    def decode(
        self, ids: Tensor, source: EncodedSource, attention_mask: Tensor | None, cache: Any
    ) -> Steps:
        states = source.last_hidden_state
        if has_past(cache):
            (cell, hidden), (context, coverage) = recall(cache, 0), recall(cache, 1)
        else:
            cell, hidden = source.initial_state.chunk(2, -1)
            context = torch.zeros_like(states[:, 0])
            coverage = torch.zeros_like(source.source_mask, dtype=torch.float32)
        steps = []
        for word in self.encoder.embed(ids).unbind(1):
            merged = self.merge(torch.cat([word, context], -1))
            hidden, cell = self.cell(merged, (hidden, cell))
            attention = self._attend(torch.cat([cell, hidden], -1), source, coverage)
            context = (attention[:, None].to(states.dtype) @ states)[:, 0]
            steps.append((merged, cell, hidden, context, attention, coverage))
            coverage = coverage + attention
        merged, cell, hidden, context, attention, coverage = (
            torch.stack(parts, 1) for parts in zip(*steps, strict=True)
        )
        if cache is not None:
            remember(cache, 0, cell, hidden)
            remember(cache, 1, context, coverage + attention)
        output = self.output(self.dropout(torch.cat([hidden, context], -1)))
        gate = None
        if self.config.use_pointer:
            gate = self.gate(torch.cat([context, cell, hidden, merged], -1))[..., 0]
        return Steps(
            self.vocabulary_distribution(self.vocabulary(output)), attention, coverage, gate
        )

    def _attend(self, state: Tensor, source: EncodedSource, coverage: Tensor) -> Tensor:
        """softmax(v tanh(W_h h + W_s s + w_c c)), in the form that is quickest on a CPU.

        v tanh(x) is 2 v sigmoid(2x) less a constant, and the encoder has doubled its term. One
        matrix product adds the other two, so the backward pass makes no source-sized temporaries.
        """
        amounts, terms = [torch.ones_like(coverage)], [self.query(state)]
        if self.config.use_coverage:
            amounts.append(coverage)
            terms.append(self.coverage_feature.expand_as(terms[0]))
        dtype = source.features.dtype
        doubled = source.features.baddbmm(
            torch.stack(amounts, 2).to(dtype), 2 * torch.stack(terms, 1).to(dtype)
        )
        return attend(2 * self.score(doubled.sigmoid_())[..., 0], source.source_mask)
