"""Faster linear layers. The only file that uses torch's oneDNN operators, which are not public."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.weak import WeakIdKeyDictionary

Kernel = Callable[[Tensor, Tensor | None], Tensor]
PRECISIONS = (None, "bfloat16", "int8")
# A smaller matrix sits in the processor's cache, where packing gains nothing.
_SMALLEST = 128 * 1024


@dataclass
class _Prepared:
    identity: tuple[Any, ...]
    sample: Tensor
    kernel: Kernel | None


_prepared = WeakIdKeyDictionary()
_lock = threading.Lock()


def check_precision(precision: str | None) -> None:
    if precision not in PRECISIONS:
        raise ValueError(f"unknown precision {precision!r}: choose bfloat16 or int8")


def accelerate_linear_layers(twin: nn.Module, precision: str | None) -> None:
    """Give a twin's large linear layers the fastest kernel that this machine has for them."""
    with _lock, torch.no_grad():
        for layer in twin.modules():
            if _is_plain_and_large(layer) and (kernel := _kernel(layer.weight, precision)):
                layer.forward = partial(kernel, bias=layer.bias)


def _is_plain_and_large(layer: Any) -> bool:
    return (
        type(layer) is nn.Linear
        and type(layer.weight) is nn.Parameter
        and "forward" not in layer.__dict__
        and layer.weight.numel() >= _SMALLEST
        and not torch.is_autocast_enabled(layer.weight.device.type)
    )


def _kernel(weight: Any, precision: str | None) -> Kernel | None:
    if precision is None and not (weight.is_cpu and _packing_pays(weight.dtype)):
        return None
    # Edits through `.data`, such as merging an adapter, leave the version as it was. They show in
    # the sample, which crosses every row and every column.
    version = None if weight.is_inference() else weight._version
    identity = (weight.data_ptr(), weight.dtype, weight.shape, version)
    sample = torch.cat([weight[-1], weight[:, -1]])
    by_precision = _prepared.setdefault(weight, {})
    known = by_precision.get(precision)
    if not (known and known.identity == identity and torch.equal(known.sample, sample)):
        known = _Prepared(identity, sample, _build(weight.detach(), precision))
        by_precision[precision] = known
    return known.kernel


def _build(weight: Tensor, precision: str | None) -> Kernel:
    if precision == "int8":
        return _int8(weight)
    if precision is None:
        return _packed(weight)
    narrow = weight.to(torch.bfloat16)
    if weight.is_cpu and _packing_pays(torch.bfloat16):
        kernel = _packed(narrow)
    else:
        kernel = lambda x, bias: nn.functional.linear(x, narrow, bias)  # noqa: E731
    return lambda x, bias: _add(kernel(x.bfloat16(), None).to(x.dtype), bias)


def _packed(weight: Tensor) -> Kernel:
    packed = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), 16)
    linear = torch.ops.mkldnn._linear_pointwise.default
    return lambda x, bias: linear(x, packed, bias, "none", [], "")


def _int8(weight: Tensor) -> Kernel:
    """One scale per output channel and one per token. A single scale per tensor garbles BART."""
    if not weight.is_cpu:
        raise ValueError("precision='int8' runs on the CPU only: use 'bfloat16' on this device")
    levels, scales = _quantise(weight)
    packed = torch.ops.onednn.qlinear_prepack(levels, None)
    scales, zeros = scales.flatten(), torch.zeros(len(weight), dtype=torch.int64)
    linear = torch.ops.onednn.qlinear_pointwise.default

    def kernel(x: Tensor, bias: Tensor | None) -> Tensor:
        rows, row_scales = _quantise(x)
        y = linear(rows, 1.0, 0, packed, scales, zeros, None, 1.0, 0, torch.float32, "none", [], "")
        return _add(y.mul_(row_scales).to(x.dtype), bias)

    return kernel


def _quantise(matrix: Tensor) -> tuple[Tensor, Tensor]:
    scales = matrix.abs().amax(-1, keepdim=True).float().clamp_(min=1e-8).div_(127)
    return (matrix / scales).round_().to(torch.int8), scales


def _add(y: Tensor, bias: Tensor | None) -> Tensor:
    return y if bias is None else y.add_(bias)


@cache
def _packing_pays(dtype: torch.dtype) -> bool:
    """Whether packed weights exist here, are right, and beat the stock kernel on a beam's rows."""
    if dtype not in (torch.float32, torch.bfloat16):
        return False
    random = torch.Generator().manual_seed(0)
    weight, x = (torch.randn(rows, 1024, generator=random).to(dtype) for rows in (2048, 4))
    stock = partial(nn.functional.linear, x, weight)
    try:
        packed = partial(_packed(weight), x, None)
        tolerance = 1e-3 if dtype == torch.float32 else 1.0
        right = torch.allclose(packed(), stock(), atol=tolerance, rtol=0.01 * tolerance)
    except (AttributeError, RuntimeError):
        return False
    return right and _best_time(packed) < _best_time(stock)


def _best_time(run: Callable[[], Tensor]) -> float:
    times = []
    for _ in range(8):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return min(times)
