"""A team's module may find its legal actions in its observation. Left there, they would be edited like features."""

from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from torch import Tensor

from ..agents.agent import keeping_random_state
from ..spaces import Layout, describe
from ..teams.views import MASK
from .connectors import Preparation
from .policy import Policy


class Unmasked(Preparation):
    """Tells the module that every action is legal. Its outputs are judged under each observation's own mask later."""

    def __init__(self, layout: Layout, choices: int) -> None:
        super().__init__(layout, [])
        self.choices = choices

    def forward(self, *leaves: Tensor) -> Any:
        return {**super().forward(*leaves), MASK: torch.ones(leaves[0].shape[0], self.choices)}


def space_beside_mask(module: Any) -> Any:
    """The rest of its observation, if it has a mask there and uses it only to rule actions out."""
    space, actions = module.observation_space, module.action_space
    has_mask = isinstance(space, spaces.Dict) and MASK in space.spaces and len(space.spaces) > 1
    if not (has_mask and isinstance(actions, spaces.Discrete) and space[MASK].shape == (actions.n,)):
        return None
    if module.is_stateful():
        return None
    layout, choices = Layout(describe(space)), int(actions.n)
    policy = Policy(module, Preparation(layout, []), False)

    def outputs(mask: Any) -> list[Tensor]:
        ones = layout.join(np.ones_like(leaf) for leaf in layout.example())
        leaves = layout.split({**ones, MASK: mask}, 1)
        found = policy(*(torch.tensor(leaf, dtype=torch.float32) for leaf in leaves))
        return [output.reshape(-1)[0] for output in found.values()]

    with torch.no_grad(), keeping_random_state():
        all_legal, first_legal = outputs(np.ones(choices)), outputs(np.arange(choices) == 0)
    only_masks = all(torch.equal(*pair) for pair in zip(all_legal, first_legal, strict=True))
    return spaces.Dict([(key, part) for key, part in space.spaces.items() if key != MASK]) if only_masks else None
