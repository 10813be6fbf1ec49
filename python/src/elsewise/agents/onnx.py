"""Exports a frozen module by tracing it. After the first time that takes milliseconds, where torch.export takes seconds."""

import io
import warnings
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from ..errors import ElsewiseError

_READS = {"__bool__", "__int__", "__float__", "__index__", "__array__", "item", "numpy", "tolist"}


def export(module: nn.Module, observations: tuple[Tensor, ...], check: bool) -> bytes:
    def batch(rows: int) -> tuple[Tensor, ...]:
        return tuple(leaf[torch.arange(rows) % len(leaf)] for leaf in observations)

    file = io.BytesIO()
    with torch.no_grad(), torch.autocast("cpu", enabled=False), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        with _NoticingReads() as noticed:
            names = list(module(*batch(3)))
        rows = _Rows(module).eval()
        if check:
            # A trace keeps whatever Python computed from the example, and would be silently wrong elsewhere.
            if noticed.read:
                raise ElsewiseError(f"it reads a tensor's values in Python, with {noticed.read}")
            _check_other_batch_size(rows, batch(3), batch(5))
        inputs = [f"observation{i or ''}" for i in range(len(observations))]
        torch.onnx.export(
            rows,
            batch(3),
            file,  # type: ignore[arg-type]
            dynamo=False,
            opset_version=17,
            input_names=inputs,
            output_names=names,
            dynamic_axes={name: {0: "batch"} for name in inputs + names},
        )
    return file.getvalue()


def _check_other_batch_size(rows: nn.Module, example: tuple[Tensor, ...], other: tuple[Tensor, ...]) -> None:
    traced = torch.jit.trace(rows, example, check_trace=False)
    try:
        with torch.jit.optimized_execution(False):  # type: ignore[attr-defined]
            pairs = list(zip(traced(*other), rows(*other), strict=True))
    except RuntimeError:
        pairs = []
    if not pairs or not all(a.shape == b.shape and torch.allclose(a, b, 1e-4, 1e-5, True) for a, b in pairs):
        raise ElsewiseError("its trace holds for one batch size only")


class _Rows(nn.Module):
    """Outputs in order, each with a row of floats for each observation."""

    def __init__(self, module: nn.Module) -> None:
        super().__init__()
        self.module = module

    def forward(self, *observations: Tensor) -> tuple[Tensor, ...]:
        count = observations[0].shape[0]
        # The exporter removes an input that no output depends on, but the server feeds every leaf.
        nothing = sum(leaf.reshape(count, -1)[:, :1].isnan().float() * 0 for leaf in observations)
        return tuple(output.reshape(count, -1).float() + nothing for output in self.module(*observations).values())


class _NoticingReads(TorchFunctionMode):
    read: str | None = None

    def __torch_function__(self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if getattr(func, "__name__", "") in _READS:
            self.read = func.__name__
        return func(*args, **(kwargs or {}))
