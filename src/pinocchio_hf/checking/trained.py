"""Our own checker: a public entailment model with an adapter and a head that marks words."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch

from ..aliases import Span
from ..runtime.constant_inputs import remember_position_projections
from ..runtime.linear import accelerate_linear_layers, has_fast_bfloat16
from .adapter import Settings, load_network, load_weights, merge
from .encoding import encode_claim
from .interface import Verdict
from .retrieval import Retriever
from .windowed import Pair, WindowedChecker

# Of a failed claim, a word is marked if its chance of being unsupported is this share of the
# most doubted word's.
_MARKED_SHARE = 0.4


class Reading(NamedTuple):
    """What the network makes of a claim, before calibration. The first three are log-odds."""

    supported: float
    most_doubted: float
    claims_nothing: float
    unsupported: tuple[Span, ...]


class TrainedChecker(WindowedChecker):
    def __init__(self, folder: Path, device: str = "cpu", precision: str | None = None) -> None:
        super().__init__()
        self.settings = settings = Settings.load(folder)
        self.premise_tokens, self.claim_tokens = settings.premise_tokens, settings.claim_tokens
        self.reads_only_english = not settings.multilingual
        self.retriever = Retriever(settings.retriever, device)
        # It was trained in bfloat16, and loses nothing by it.
        halves = precision == "bfloat16" or (
            not precision and device == "cpu" and has_fast_bfloat16()
        )
        network, self._tokenizer = load_network(settings, torch.float32)
        merge(network, load_weights(folder))
        network.base.to(torch.bfloat16 if halves else torch.float32)
        self._network = network.to(device)
        accelerate_linear_layers(network.base, None if halves else precision)
        remember_position_projections(network)

    def count(self, text: str) -> int:
        return len(self._tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"])

    def read(self, pairs: Sequence[Pair]) -> list[Verdict]:
        return [self._verdict(reading) for reading in self.readings(pairs)]

    @torch.no_grad()
    def readings(self, pairs: Sequence[Pair]) -> list[Reading]:
        sharing: dict[str, list[Pair]] = defaultdict(list)
        for pair in dict.fromkeys(pairs):
            sharing[pair.premise].append(pair)
        found = {}
        for premise, own in sharing.items():
            claims = [encode_claim(self._tokenizer, c.text, c.context) for _, c in own]
            ids = self._tokenizer(premise, verbose=False)["input_ids"]
            outputs = self._network(ids, [claim.ids for claim in claims])
            for pair, claim, logits in zip(own, claims, outputs, strict=True):
                doubts = logits.unsupported_tokens[-len(claim.offsets) :]
                marked = doubts.sigmoid() >= _MARKED_SHARE * doubts.sigmoid().max()
                spans = [span for span, mark in zip(claim.offsets, marked, strict=False) if mark]
                odds = (logits.supported, doubts.max(), logits.claims_nothing)
                supported, doubted, nothing = map(float, odds)
                found[pair] = Reading(supported, doubted, nothing, tuple(spans))
        return [found[pair] for pair in pairs]

    def _verdict(self, reading: Reading) -> Verdict:
        if reading.claims_nothing > 0:
            return Verdict(None)
        own, doubted, bias = self.settings.calibration
        odds = torch.tensor(own * reading.supported + doubted * reading.most_doubted + bias)
        # Only the source's own sentence is sure.
        return Verdict(min(odds.sigmoid().item(), 0.9999), unsupported=reading.unsupported)
