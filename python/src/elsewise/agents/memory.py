"""A torch module with a memory as an agent. The server runs its export over each episode, from a state of zeros."""

import torch
from torch import Tensor, nn

from ..arrays import Leaves, copy_of
from ..spaces import Layout
from .agent import Outputs, WitnessFunction, checked_outputs, outputs_of, with_next_state
from .onnx import export
from .torch import Tensors, TorchAgent


class RecurrentAgent(TorchAgent):
    """The module's last input is the state, `size` numbers a row, and it returns the next as "state_out".

    Called, it answers as at the start of an episode. That shows whether it has changed, but labels no step.
    """

    remembers = True

    def __init__(self, module: nn.Module, size: int) -> None:
        super().__init__(module)
        self.size = size

    def _pass(self, observations: Leaves) -> Outputs:
        outputs = self.module(*self._tensors(observations))
        del outputs["state_out"]
        return outputs_of(outputs, len(observations[0]))

    def _tensors(self, observations: Leaves) -> tuple[Tensor, ...]:
        leaves = super()._tensors(observations)
        return *leaves, torch.zeros(len(leaves[0]), self.size, device=leaves[0].device)

    def step(self, inputs: Leaves) -> Outputs:
        return _Stepping(self.module)(inputs)

    def frozen(self) -> "RecurrentAgent":
        return RecurrentAgent(super().frozen().module, self.size)

    def onnx(self, observations: Leaves, check: bool) -> bytes:
        return export(self.module, self._tensors(observations), check, stateful=True)


class _Stepping(TorchAgent):
    def _pass(self, observations: Leaves) -> Outputs:
        outputs = self.module(*self._tensors(observations))
        state = copy_of(outputs.pop("state_out"))
        return outputs_of(outputs, len(observations[0])) | {"state": state}


class WitnessedWithMemory(nn.Module):
    """The user's own model, and their function of it, some observations and a state."""

    def __init__(self, layout: Layout, model: nn.Module, witness: WitnessFunction) -> None:
        super().__init__()
        self.layout, self.model = layout, model
        self.witness = (witness,)

    def forward(self, *inputs: Tensor) -> Tensors:
        outputs, state = with_next_state(self.witness[0](self.model, self.layout.join(inputs[:-1]), inputs[-1]))
        return {**checked_outputs(outputs), "state_out": state}
