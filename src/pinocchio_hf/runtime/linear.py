"""Faster linear layers. The only file that uses torch's non-public oneDNN and FBGEMM operators."""

import threading
import time
from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.weak import WeakIdKeyDictionary

#: Takes `x` and `bias`.
Kernel = Callable[..., Tensor]
PRECISIONS = (None, "bfloat16", "int8")
# A smaller matrix sits in the processor's cache, where packing gains nothing.
_SMALLEST = 128 * 1024


@dataclass
class _Prepared:
    identity: tuple[Any, ...]
    sample: Tensor
    kernel: Kernel


_prepared = WeakIdKeyDictionary()
_lock = threading.Lock()


def check_precision(precision: str | None) -> None:
    if precision not in PRECISIONS:
        raise ValueError(f"unknown precision {precision!r}: choose bfloat16 or int8")


def has_fast_bfloat16() -> bool:
    """Whether this processor multiplies in bfloat16 itself, at about twice float32's speed."""
    return bool(torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported())


def accelerate_linear_layers(
    twin: nn.Module, precision: str | None, stepwise: Container[nn.Module] = ()
) -> None:
    """Give a twin's large linear layers the fastest kernel that this machine has for them.

    The `stepwise` layers see a few rows at a time, so their time goes on reading weights.
    """
    with _lock, torch.no_grad():
        for layer in filter(_is_plain_and_large, twin.modules()):
            if kernel := _kernel(layer.weight, precision, layer in stepwise):
                layer.forward = partial(kernel, bias=layer.bias)


def kernels_by_weight(twin: nn.Module) -> dict[int, Kernel]:
    """The kernels that a twin was given, by the `id` of their weight."""
    forwards = [(layer, vars(layer).get("forward")) for layer in twin.modules()]
    return {
        id(layer.weight): forward.func
        for layer, forward in forwards
        if isinstance(forward, partial) and "bias" in forward.keywords
    }


def _is_plain_and_large(layer: Any) -> bool:
    return (
        type(layer) is nn.Linear
        and type(layer.weight) is nn.Parameter
        and "forward" not in layer.__dict__
        and layer.weight.numel() >= _SMALLEST
        and not torch.is_autocast_enabled(layer.weight.device.type)
    )


def _kernel(weight: Any, precision: str | None, stepwise: bool) -> Kernel | None:
    if precision is None and not (weight.is_cpu and _pays(_packed, weight.dtype)):
        return None
    # Edits through `.data`, such as merging an adapter, leave the version as it was. They show in
    # the sample, which crosses every row and every column.
    version = None if weight.is_inference() else weight._version
    identity = (weight.data_ptr(), weight.dtype, weight.shape, version)
    sample = torch.cat([weight[-1], weight[:, -1]])
    by_precision = _prepared.setdefault(weight, {})
    known = by_precision.get(precision)
    if not (known and known.identity == identity and torch.equal(known.sample, sample)):
        known = _Prepared(identity, sample, _build(weight.detach(), precision, stepwise))
        by_precision[precision] = known
    return known.kernel


def _build(weight: Tensor, precision: str | None, stepwise: bool) -> Kernel:
    if precision == "int8":
        return _int8(weight)
    if precision is None:
        halves = stepwise and weight.dtype == torch.float32 and _pays(_half_stored, weight.dtype)
        return _half_stored(weight) if halves and _fits_float16(weight) else _packed(weight)
    narrow = weight.to(torch.bfloat16)
    if weight.is_cpu and _pays(_packed, torch.bfloat16):
        kernel = _packed(narrow)
    else:
        kernel = lambda x, bias: nn.functional.linear(x, narrow, bias)  # noqa: E731
    return lambda x, bias: _add(kernel(x.bfloat16(), None).to(x.dtype), bias)


def _packed(weight: Tensor) -> Kernel:
    packed = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), 16)
    linear = torch.ops.mkldnn._linear_pointwise.default
    return lambda x, bias: linear(x, packed, bias, "none", [], "")


def _fits_float16(weight: Tensor) -> bool:
    """True of checkpoints that were trained in half precision and saved wider, such as BART."""
    return all(torch.equal(part.half().float(), part) for part in weight.split(256))


def _half_stored(weight: Tensor) -> Kernel:
    """The same weights in half the bytes. The arithmetic stays float32."""
    packed = torch.ops.quantized.linear_prepack_fp16(weight.contiguous(), None)
    linear = torch.ops.quantized.linear_dynamic_fp16.default
    return lambda x, bias: _add(linear(x, packed), bias)


def _int8(weight: Tensor) -> Kernel:
    """One scale per output channel and one per token. A single scale per tensor garbles BART."""
    if not weight.is_cpu:
        raise ValueError("precision='int8' runs on the CPU only: use 'bfloat16' on this device")
    levels, scales = _quantise(weight)
    packed = torch.ops.onednn.qlinear_prepack(levels.to(torch.int8), None)
    scales, zeros = scales.flatten(), torch.zeros(len(weight), dtype=torch.int64)
    linear = torch.ops.onednn.qlinear_pointwise.default

    def kernel(x: Tensor, bias: Tensor | None) -> Tensor:
        rows, row_scales = _quantise(x)
        rows = rows.add_(128).to(torch.uint8)  # The fast kernels take unsigned inputs.
        y = linear(rows, 1.0, 128, packed, scales, zeros, None, 1.0, 0, torch.float, "none", [], "")
        return _add(y.mul_(row_scales).to(x.dtype), bias)

    return kernel


def _quantise(matrix: Tensor) -> tuple[Tensor, Tensor]:
    scales = matrix.abs().amax(-1, keepdim=True).float().clamp_(min=1e-8).div_(127)
    return (matrix / scales).round_(), scales


def _add(y: Tensor, bias: Tensor | None) -> Tensor:
    return y if bias is None else y.add_(bias)


@cache
def _pays(build: Callable[[Tensor], Kernel], dtype: torch.dtype) -> bool:
    """Whether a kernel exists here, is right, and beats the stock one on a few rows."""
    if dtype not in (torch.float32, torch.bfloat16):
        return False
    random = torch.Generator().manual_seed(0)
    weight, x = (torch.randn(rows, 1024, generator=random).half().to(dtype) for rows in (2048, 4))
    stock = partial(nn.functional.linear, x, weight)
    try:
        packed = partial(build(weight), x, None)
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
