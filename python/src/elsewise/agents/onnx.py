"""Exports a frozen module by tracing it, which takes milliseconds where torch.export takes seconds."""

import io
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
import torch.onnx.utils
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from ..errors import ElsewiseError
from .compiled import eager

_READS = {"__bool__", "__int__", "__float__", "__index__", "__array__", "item", "numpy", "tolist"}
_ADDING = "_add_onnxscript_fn"
_ADDING_IN = ("torch.onnx._internal.onnx_proto_utils", "torch.onnx._internal.torchscript_exporter.onnx_proto_utils")


def export(module: nn.Module, observations: tuple[Tensor, ...], check: bool, stateful: bool = False) -> bytes:
    """A trace keeps whatever Python computed from the example. `check` refuses one that would be wrong elsewhere.

    The last input of a `stateful` module is its state.
    """
    if torch.__version__ < "2.5":
        raise ElsewiseError(f"that needs torch 2.5 or newer, and this is {torch.__version__}")
    inputs = [f"observation{i or ''}" for i in range(len(observations) - stateful)] + ["state_in"] * stateful

    def batch(rows: int) -> tuple[Tensor, ...]:
        return tuple(leaf[torch.arange(rows) % len(leaf)] for leaf in observations)

    with torch.no_grad(), torch.autocast("cpu", enabled=False), eager(module.modules()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        with _NoticingReads() as noticed:
            names = list(module(*batch(3)))
        if noticed.read:
            raise ElsewiseError(f"it reads a tensor's values in Python, with {noticed.read}")
        with _without_onnx():
            onnx = _trace(module, batch(3), inputs, names)
            if check and onnx != _trace(module, batch(5), inputs, names):
                raise ElsewiseError("its trace holds for one batch size only")
    return onnx


@contextmanager
def _without_onnx() -> Iterator[None]:
    """Loading the onnx package takes as long as forty exports.

    The exporter needs it only to add functions that were written with it, and there are none if it is not yet loaded.
    """
    steps = [] if "onnx" in sys.modules else [vars(sys.modules[name]) for name in _ADDING_IN if name in sys.modules]
    replaced = [(each, each[_ADDING]) for each in steps if _ADDING in each]
    try:
        for each, _ in replaced:
            each[_ADDING] = lambda model, *_: model
        yield
    finally:
        for each, original in replaced:
            each[_ADDING] = original


def _trace(module: nn.Module, example: tuple[Tensor, ...], inputs: list[str], names: list[str]) -> bytes:
    file = io.BytesIO()
    torch.onnx.export(
        _Rows(module).eval(),
        example,
        file,  # type: ignore[arg-type]
        dynamo=False,
        opset_version=17,
        input_names=inputs,
        output_names=names,
        dynamic_axes={name: {0: "batch"} for name in inputs + names},
    )
    return file.getvalue()


class _Rows(nn.Module):
    """Outputs in order, each with a row of floats for each observation."""

    def __init__(self, module: nn.Module) -> None:
        super().__init__()
        self.module = module

    def forward(self, *observations: Tensor) -> tuple[Tensor, ...]:
        count = observations[0].shape[0]
        with _Exportable():
            outputs = [output.reshape(count, -1).float() for output in self.module(*observations).values()]
        # The exporter removes an input that no output depends on, but the server feeds every leaf.
        for leaf in observations if len(observations) > 1 else ():
            outputs[0] = outputs[0] + 0 * leaf.reshape(count, -1)[:, :1].isnan().float()
        return tuple(outputs)


class _Exportable(TorchFunctionMode):
    """The exporter lacks `nanmean`, which RLlib's duelling networks use."""

    def __torch_function__(self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return (_nanmean if func in (torch.nanmean, Tensor.nanmean) else func)(*args, **(kwargs or {}))


def _nanmean(values: Tensor, *axes: Any, **more: Any) -> Tensor:
    missing = values.isnan()
    return values.masked_fill(missing, 0).sum(*axes, **more) / (~missing).to(values).sum(*axes, **more)


class _NoticingReads(TorchFunctionMode):
    read: str | None = None

    def __torch_function__(self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if getattr(func, "__name__", "") in _READS:
            self.read = func.__name__
        return func(*args, **(kwargs or {}))
