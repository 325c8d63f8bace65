"""A self-attention cache with one column per distinct prefix.

Beams that share a prefix share its columns, so nothing is re-ordered, and the columns of a beam
that died are still there when the search steps back to it.
"""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import torch
from torch import Tensor
from transformers.cache_utils import Cache, DynamicLayer


@dataclass
class Columns:
    """The columns that each row of the coming forward pass reads; it writes all but `past`."""

    past: int = 0
    count: int = 0
    slots: Tensor = field(default_factory=lambda: torch.empty(0))
    _indices: dict[tuple[int, torch.device], tuple[Tensor, Tensor]] = field(default_factory=dict)

    def select(self, slots: Tensor, past: int, count: int) -> None:
        self.slots, self.past, self.count, self._indices = slots, past, count, {}

    def indices(self, heads: int, device: torch.device) -> tuple[Tensor, Tensor]:
        """Where to write and to read in a pool that is laid out as (slot, head)."""
        if (heads, device) not in self._indices:
            read = (self.slots[:, None] * heads + torch.arange(heads)[:, None]).to(device)
            self._indices[heads, device] = read[..., self.past :].contiguous(), read.flatten()
        return self._indices[heads, device]


class _PooledLayer(DynamicLayer):
    def __init__(self, columns: Columns) -> None:
        self.columns = columns
        self.pools: list[Tensor] = []
        self._heads = 0
        super().__init__()

    def _past(self, pool: int) -> Tensor | None:
        """A recurrent decoder reads its last state before it writes the next."""
        if not self.pools:
            return None
        read, slots = self.columns.indices(self._heads, self.pools[0].device)[1], self.columns.slots
        return self.pools[pool][read.view(len(slots), self._heads, -1)[..., : self.columns.past]]

    keys = property(lambda self: self._past(0), lambda self, value: None)
    values = property(lambda self: self._past(1), lambda self, value: None)

    def update(self, keys: Tensor, values: Tensor, *_: Any, **__: Any) -> tuple[Tensor, Tensor]:
        rows, heads = keys.shape[:2]
        self._heads = heads
        self.pools = self.pools or [new.new_empty(0, new.shape[-1]) for new in (keys, values)]
        if len(self.pools[0]) < (needed := self.columns.count * heads):
            self.pools = [_grown(pool, max(2 * needed, 256 * heads)) for pool in self.pools]
        write, read = self.columns.indices(heads, keys.device)
        key_pool, value_pool = self.pools
        key_pool[write], value_pool[write] = keys, values
        return (
            key_pool.index_select(0, read).view(rows, heads, -1, keys.shape[-1]),
            value_pool.index_select(0, read).view(rows, heads, -1, values.shape[-1]),
        )

    def get_seq_length(self) -> int:
        return self.columns.past


def _grown(pool: Tensor, size: int) -> Tensor:
    larger = pool.new_empty(size, pool.shape[1])
    larger[: len(pool)] = pool
    return larger


def pooled_cache(columns: Columns) -> Cache:
    return Cache(layer_class_to_replicate=partial(_PooledLayer, columns))
