"""What we add to a public entailment model, and the folder that it is kept in."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from safetensors.torch import save as serialised
from torch import Tensor, nn

from .network import Network

FORMAT = 1
SETTINGS_FILE, WEIGHTS_FILE = "checker.json", "adapter.safetensors"
RANK = 16
# Queries and keys are left out: DeBERTa also projects its table of positions through them.
_ADAPTED = (
    "attention.self.value_proj",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)
Weights = dict[str, Tensor]


@dataclass(frozen=True)
class Settings:
    #: The public DeBERTa model that is adapted, and the one that finds evidence by meaning.
    base: str
    retriever: str
    multilingual: bool
    shared_layers: int
    #: The most tokens of a premise, and of a claim.
    premise_tokens: int = 384
    claim_tokens: int = 192
    #: The log-odds of support are these weights times the network's own, its most doubted
    #: token's, and 1.
    calibration: tuple[float, float, float] = (1.0, 0.0, 0.0)

    @classmethod
    def load(cls, folder: Path) -> "Settings":
        data = json.loads((folder / SETTINGS_FILE).read_bytes())
        if (version := data.pop("format")) != FORMAT:
            raise ValueError(f"this checker has format {version}: upgrade pinocchio-hf to read it")
        return cls(**data | {"calibration": tuple(data["calibration"])})


def save(folder: Path, settings: Settings, weights: Weights) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    halves = {name: weight.detach().half().cpu() for name, weight in weights.items()}
    (folder / WEIGHTS_FILE).write_bytes(serialised(halves))
    data = {"format": FORMAT, **asdict(settings)}
    (folder / SETTINGS_FILE).write_text(json.dumps(data, indent=2) + "\n", encoding="utf-8")


def load_weights(folder: Path) -> Weights:
    return {name: weight.float() for name, weight in load_file(folder / WEIGHTS_FILE).items()}


def load_network(settings: Settings, dtype: torch.dtype) -> tuple[Network, Any]:
    """The base model with untrained heads, and its tokenizer."""
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    base = AutoModelForSequenceClassification.from_pretrained(settings.base, dtype=dtype)
    window = settings.premise_tokens + settings.claim_tokens
    network = Network(base.requires_grad_(False), settings.shared_layers, window).eval()
    return network, AutoTokenizer.from_pretrained(settings.base)


def adapted_layers(network: Network) -> Iterator[tuple[str, nn.Linear]]:
    for number, block in enumerate(network.upper_layers, network.shared_layers):
        for name in _ADAPTED:
            layer: Any = block.get_submodule(name)
            yield f"{number}.{name}", layer


@torch.no_grad()
def merge(network: Network, weights: Weights) -> None:
    """Add the low-rank changes to the base's weights, so that they cost no time."""
    for name, layer in adapted_layers(network):
        layer.weight += weights[f"{name}.up"] @ weights[f"{name}.down"]
    for name, parameter in network.heads.named_parameters():
        parameter.copy_(weights[name])


def attach(network: Network, weights: Weights | None) -> dict[str, nn.Parameter]:
    """Make the changes trainable, starting from `weights` or from no change."""
    trained = dict(network.heads.named_parameters())
    for name, layer in adapted_layers(network):
        device = layer.weight.device
        down = torch.randn(RANK, layer.in_features, device=device) / layer.in_features**0.5
        up = torch.zeros(layer.out_features, RANK, device=device)
        pair = trained[f"{name}.down"], trained[f"{name}.up"] = nn.Parameter(down), nn.Parameter(up)
        layer.register_forward_hook(_adding(*pair))
    for name, weight in (weights or {}).items():
        trained[name].data.copy_(weight)
    return trained


def _adding(down: Tensor, up: Tensor) -> Any:
    def hook(_: nn.Module, inputs: tuple[Tensor], output: Tensor) -> Tensor:
        (x,) = inputs
        return torch.addmm(output[0], x[0] @ down.to(x.dtype).T, up.to(x.dtype).T)[None]

    return hook
