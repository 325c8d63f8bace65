"""The network's encoder: a bidirectional LSTM."""

from typing import Any

import torch
from torch import Tensor, nn

from .base import EncodedSource
from .config import PointerGeneratorConfig

_SHUT = 1e3


class Encoder(nn.Module):
    main_input_name = "input_ids"

    def __init__(self, config: PointerGeneratorConfig) -> None:
        super().__init__()
        self.config = config
        hidden = config.hidden_size
        self.embedding = nn.Embedding(config.vocab_size, config.embedding_size)
        self.lstm = nn.LSTM(config.embedding_size, hidden, batch_first=True, bidirectional=True)
        self.reduce_cell = nn.Linear(2 * hidden, hidden)
        self.reduce_hidden = nn.Linear(2 * hidden, hidden)
        self.features = nn.Linear(2 * hidden, 2 * hidden, bias=False)
        self.dropout = nn.Dropout(config.dropout)

    def embed(self, ids: Tensor) -> Tensor:
        """For the decoder too. A source's own words all read as the unknown word."""
        unknown = ids >= self.config.vocab_size
        if self.training and self.config.word_dropout:
            unknown |= torch.rand(ids.shape, device=ids.device) < self.config.word_dropout
        return self.dropout(self.embedding(ids.masked_fill(unknown, self.config.unk_token_id)))

    def forward(
        self, input_ids: Tensor, attention_mask: Tensor | None = None, **_: Any
    ) -> EncodedSource:
        config = self.config
        mask = input_ids != config.pad_token_id if attention_mask is None else attention_mask.bool()
        if not mask.any(-1).all():
            raise ValueError("a source has no tokens")
        if input_ids.max() >= config.extended_vocab_size:
            raise ValueError(
                f"a source has over {config.max_source_tokens:,} unknown words: "
                "tokenize it with truncation=True, or summarise it in parts"
            )
        states, hidden, cell = self._read(self.embed(input_ids), mask)
        states = self.dropout(states)
        initial = torch.cat([self.reduce_cell(cell), self.reduce_hidden(hidden)], -1).relu()
        # Doubled once, here, for the decoder's sigmoid form of tanh.
        return EncodedSource(states, 2 * self.features(states), input_ids, mask, initial)

    def _read(self, embedded: Tensor, mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Every state, and both directions' last hidden and cell states.

        Packed sequences would triple the time on a CPU. Instead one more input marks padding, and
        its fixed weights shut the input gate and open the forget gate, so the cell passes over it.
        """
        size = self.config.hidden_size
        gates = embedded.new_tensor([-_SHUT, _SHUT, 0, 0]).repeat_interleave(size)[:, None]
        weights = []
        for reading, *others in self.lstm.all_weights:
            weights += [torch.cat([reading, gates.to(reading.dtype)], 1), *others]
        marked = torch.cat([embedded, (~mask)[..., None].to(embedded.dtype)], -1)
        start = [embedded.new_zeros(2, len(mask), size)] * 2
        states, _, cell = torch.lstm(
            marked, start, weights, True, 1, 0.0, self.training, True, True
        )
        rows, first, last = torch.arange(len(mask)), mask.int().argmax(1), mask.cumsum(1).argmax(1)
        hidden = torch.cat([states[rows, last, :size], states[rows, first, size:]], -1)
        return states, hidden, cell.transpose(0, 1).flatten(1)
