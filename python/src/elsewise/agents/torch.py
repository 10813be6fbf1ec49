"""A torch module as an agent. It takes one float32 tensor for each leaf, and returns its outputs by name."""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from ..arrays import Array, Leaves, copy_of
from ..spaces import Layout
from .agent import Outputs, WitnessFunction, checked_outputs, outputs_of
from .compiled import eager
from .onnx import export

Tensors = dict[str, Tensor]

# Elements of the observations in one pass, so that labelling needs less memory than a training step.
_PASS_ELEMENTS = 1 << 20
_PASS_ROWS = 4096


class TorchAgent:
    def __init__(self, module: nn.Module) -> None:
        self.module = module

    def __call__(self, observations: Leaves) -> Outputs:
        count = len(observations[0])
        rows = min(_PASS_ROWS, max(1, _PASS_ELEMENTS // sum(leaf[0].size for leaf in observations)))
        parts = _parts(self.module)
        # Not `eval()`, which cannot be undone for a model whose parts are in different modes.
        training = [part for part in parts if part.training]
        try:
            for part in training:
                part.training = False
            with torch.no_grad(), eager(parts):
                passes = [self._pass([leaf[at : at + rows] for leaf in observations]) for at in range(0, count, rows)]
        finally:
            for part in training:
                part.training = True
        if len(passes) == 1:
            return passes[0]
        return {name: np.concatenate([outputs[name] for outputs in passes]) for name in passes[0]}

    def _pass(self, observations: Leaves) -> Outputs:
        return outputs_of(self.module(*self._tensors(observations)), len(observations[0]))

    def _tensors(self, observations: Leaves) -> tuple[Tensor, ...]:
        device = next((weights.device for weights in self.module.parameters()), "cpu")
        return tuple(torch.from_numpy(leaf.astype(np.float32)).to(device) for leaf in observations)

    def frozen(self) -> "TorchAgent":
        """On the CPU, and without optimisers, so that it takes none of the GPU's memory."""
        made: dict[int, Any] = {}
        for weights in self.module.parameters():
            made[id(weights)] = nn.Parameter(weights.detach().to("cpu", copy=True), requires_grad=False)
        for part in self.module.modules():
            made |= {id(value): None for value in vars(part).values() if isinstance(value, torch.optim.Optimizer)}
        with _CopyingDetached(), eager(self.module.modules()):
            module = copy.deepcopy(self.module, made)
        for part in module.modules():
            part.training = False
        return TorchAgent(module)

    def state(self) -> list[Array]:
        return [copy_of(tensor) for tensor in (*self.module.parameters(), *self.module.buffers())]

    def checksum(self) -> None:
        return None

    def onnx(self, observations: Leaves, check: bool) -> bytes:
        return export(self.module, self._tensors(observations), check)


def _parts(module: nn.Module) -> list[nn.Module]:
    """As `modules()`, which spends as long on their names as a small network takes to run."""
    parts, seen = [module], {module}
    for part in parts:
        for inner in part._modules.values():
            if inner is not None and inner not in seen:
                seen.add(inner)
                parts.append(inner)
    return parts


class _CopyingDetached(TorchFunctionMode):
    """Policies keep their last distribution, whose tensors are part of a graph and refuse to be copied."""

    def __torch_function__(self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is Tensor.__deepcopy__:
            return args[0].detach().to("cpu", copy=True)
        return func(*args, **(kwargs or {}))


class Witnessed(nn.Module):
    """The user's own model and function."""

    def __init__(self, layout: Layout, model: nn.Module, witness: WitnessFunction) -> None:
        super().__init__()
        self.layout, self.model = layout, model
        self.witness = (witness,)

    def forward(self, *observations: Tensor) -> Tensors:
        return dict(checked_outputs(self.witness[0](self.model, self.layout.join(observations))))
