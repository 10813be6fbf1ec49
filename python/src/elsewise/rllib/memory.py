"""A stateful RLModule, or one behind a frame-stacking connector, as a function of an observation and one state."""

import math
from typing import Any

import torch
import tree
from ray.rllib.core.columns import Columns
from torch import Tensor, nn

from ..agents.memory import RecurrentAgent
from ..agents.torch import Tensors, TorchAgent
from .connectors import kind_of
from .policy import Policy


def agent_behind(pieces: list[Any], policy: Policy) -> TorchAgent | None:
    """None if the connectors' `pieces` give the module something that cannot be made again."""
    if kind_of(pieces) == "opaque":
        return _stacking_agent(policy, pieces)
    if not policy.module.is_stateful():
        return TorchAgent(policy)
    module = RecurrentPolicy(policy)
    return RecurrentAgent(module, sum(map(math.prod, module.shapes)))


class RecurrentPolicy(nn.Module):
    """Its state is the module's less its initial one, so that an episode starts from zeros."""

    def __init__(self, policy: Policy) -> None:
        super().__init__()
        self.policy = policy
        self.initial = tree.map_structure(torch.as_tensor, policy.module.get_initial_state())
        self.shapes = [tuple(part.shape) for part in tree.flatten(self.initial)]

    def forward(self, *inputs: Tensor) -> Tensors:
        module = self.policy.module
        initial = torch.cat([part.flatten() for part in tree.flatten(self.initial)]).to(inputs[-1])
        parts = (inputs[-1] + initial).split([math.prod(shape) for shape in self.shapes], 1)
        state = [part.reshape(-1, *shape) for part, shape in zip(parts, self.shapes, strict=True)]
        seen = tree.map_structure(lambda part: part[:, None], self.policy.preparation(*inputs[:-1]))
        batch = {Columns.OBS: seen, Columns.STATE_IN: tree.unflatten_as(self.initial, state)}
        # Only in training does a module move its critic's state on too.
        found = module.forward_train(batch)
        outputs = self.policy.distribution(found[Columns.ACTION_DIST_INPUTS][:, 0])
        if hasattr(module, "compute_values"):
            outputs["value"] = module.compute_values(batch, found.get(Columns.EMBEDDINGS))[:, 0]
        following = torch.cat([part.flatten(1) for part in tree.flatten(found[Columns.STATE_OUT])], 1)
        return {**outputs, "state_out": following - initial}


def _stacking_agent(policy: Policy, pieces: list[Any]) -> RecurrentAgent | None:
    """None unless the only connector stacks the frames of one agent."""
    if len(pieces) != 1 or type(pieces[0]).__name__.lstrip("_") != "FrameStacking":
        return None
    if pieces[0]._multi_agent or pieces[0].num_frames < 2 or policy.module.is_stateful():
        return None
    module = StackingPolicy(policy, (*pieces[0].input_observation_space.shape[:-1], pieces[0].num_frames - 1))
    return RecurrentAgent(module, math.prod(module.shape))


class StackingPolicy(nn.Module):
    """Its state is the earlier frames of the stack, which the connector too fills with zeros at first."""

    def __init__(self, policy: Policy, shape: tuple[int, ...]) -> None:
        super().__init__()
        self.policy, self.shape = policy, shape

    def forward(self, frame: Tensor, state: Tensor) -> Tensors:
        stack = torch.cat([state.reshape(-1, *self.shape), frame], -1)
        return {**self.policy(stack), "state_out": stack[..., 1:].flatten(1)}
