"""Fitting the adapter and its heads to labelled claims. A stopped run goes on where it was."""

import hashlib
import logging
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from ...aliases import Span
from ...runtime.constant_inputs import remember_position_projections
from ...runtime.linear import has_fast_bfloat16
from ..adapter import Settings, Weights, attach, load_network
from ..encoding import Encoded, encode_claim
from ..network import Logits

log = logging.getLogger(__name__)
_CLAIMS_PER_STEP = 10
_STEPS_PER_SAVE = 10
_WARM_UP = 0.04
# A claim with a smaller loss is learnt from only now and then, and then counts for more. That
# leaves the expected gradient as it is, and saves most backward passes.
_EASY_LOSS, _LEAST_CHANCE = 0.4, 0.1


@dataclass(frozen=True)
class LabelledClaim:
    text: str
    #: None if it claims nothing.
    supported: bool | None
    #: The unsupported ranges. An unsupported claim may have none, if they are not known.
    spans: tuple[Span, ...] = ()
    context: str = ""


@dataclass(frozen=True)
class Example:
    premise: str
    claims: tuple[LabelledClaim, ...]


def fit(
    settings: Settings,
    start: Weights | None,
    examples: Sequence[Example],
    progress_file: Path,
    rate: float = 4e-4,
    device: str = "cpu",
) -> Weights:
    """One pass over the examples in their order, with a rate that falls to nothing."""
    torch.manual_seed(0)
    fast = device == "cpu" and has_fast_bfloat16()
    network, tokenizer = load_network(settings, torch.bfloat16 if fast else torch.float32)
    remember_position_projections(network.to(device))
    weights = attach(network, start)
    optimizer = torch.optim.AdamW(weights.values(), rate, betas=(0.9, 0.98), weight_decay=0)
    steps, losses = _steps(examples), list[float]()
    job = hashlib.sha256(repr((settings, examples, rate)).encode()).hexdigest()
    for step in range(_resume(progress_file, job, weights, optimizer), len(steps)):
        chance, share = random.Random(step), (step + 1) / (len(steps) + 1)
        for example in steps[step]:
            claims = [encode_claim(tokenizer, c.text, c.context) for c in example.claims]
            premise = tokenizer(example.premise, verbose=False)["input_ids"]
            outputs = network(premise, [claim.ids for claim in claims])
            for label, claim, logits in zip(example.claims, claims, outputs, strict=True):
                loss = _loss(logits, claim, label)
                losses.append(loss.item())
                odds = min(1.0, max(_LEAST_CHANCE, losses[-1] / _EASY_LOSS))
                if chance.random() < odds:
                    (loss / odds / _CLAIMS_PER_STEP).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimizer.param_groups[0]["lr"] = rate * min(share / _WARM_UP, 1 - share)
        optimizer.step()
        optimizer.zero_grad()
        if (step + 1) % _STEPS_PER_SAVE == 0 or step + 1 == len(steps):
            log.info("step %d of %d: loss %.3f", step + 1, len(steps), fmean(losses))
            losses.clear()
            state = {"job": job, "steps": step + 1, "optimizer": optimizer.state_dict()}
            torch.save(state | {"weights": weights}, partial := progress_file.with_suffix(".part"))
            partial.replace(progress_file)
    return {name: weight.detach().cpu() for name, weight in weights.items()}


def _steps(examples: Sequence[Example]) -> list[list[Example]]:
    steps: list[list[Example]] = []
    for example in examples:
        if not steps or sum(len(each.claims) for each in steps[-1]) >= _CLAIMS_PER_STEP:
            steps.append([])
        steps[-1].append(example)
    return steps


def _resume(file: Path, job: str, weights: dict[str, Any], optimizer: Any) -> int:
    if not file.exists():
        return 0
    state = torch.load(file, map_location="cpu")
    if state["job"] != job:
        raise ValueError(f"{file} is the progress of a run on other data: delete it to start anew")
    for name, weight in state["weights"].items():
        weights[name].data.copy_(weight)
    optimizer.load_state_dict(state["optimizer"])
    return int(state["steps"])


def _loss(logits: Logits, claim: Encoded, label: LabelledClaim) -> Tensor:
    def target(value: Any) -> Tensor:
        return logits.supported.new_tensor(value)

    loss = cross_entropy(logits.claims_nothing, target(label.supported is None))
    if label.supported is None:
        return loss
    loss = loss + cross_entropy(logits.supported, target(label.supported))
    if label.supported or label.spans:
        marked = [
            any(a < end and start < b for start, end in label.spans) for a, b in claim.offsets
        ]
        own = logits.unsupported_tokens[-len(marked) :]
        loss = loss + 2 * cross_entropy(own, target(marked))
    return loss
