"""A whole RLModule, critic included, as a function from observations to outputs."""

from typing import Any

import torch
import tree
from gymnasium import spaces
from ray.rllib.core.columns import Columns
from torch import Tensor, nn

from ..agents.continuous import Bounds
from ..agents.torch import Tensors
from ..arrays import Leaves
from .connectors import Preparation


class Policy(nn.Module):
    def __init__(self, module: Any, preparation: Preparation, normalised_actions: bool) -> None:
        super().__init__()
        self.module: Any = module
        self.preparation = preparation
        space = module.action_space
        self.discrete = isinstance(space, spaces.Discrete | spaces.MultiDiscrete)
        self.squashes = hasattr(module, "qf_encoder")
        self.bounds: Any = None
        if isinstance(space, spaces.Box):
            # Only a bounded space has its actions mapped from [-1, 1].
            self.scales = normalised_actions and space.is_bounded()
            unit = self.squashes and not self.scales
            self.bounds = Bounds(*([-1] * space.low.size, [1] * space.low.size) if unit else (space.low, space.high))

    def forward(self, *leaves: Tensor) -> Tensors:
        module = self.module
        batch = {Columns.OBS: self.preparation(*leaves)}
        if hasattr(module, "compute_q_values") and not self.squashes:
            found = module.compute_q_values(batch)
            q = found["qf_preds"]
            outputs = {"value": q.amax(1), "q": q}
            if "qf_probs" in found:
                best = q.argmax(1)[:, None, None].expand(-1, 1, found["qf_probs"].shape[2])
                outputs["atoms"] = found["qf_probs"].gather(1, best)
            return outputs
        inputs = module.forward_inference(batch).get(Columns.ACTION_DIST_INPUTS)
        outputs = {} if inputs is None else self.distribution(inputs)
        if self.squashes and self.discrete:
            q = module.compute_q_values(batch, squeeze=False)
            return outputs | {"value": (inputs.softmax(1) * q).sum(1), "q": q}
        if self.squashes:

            def critic(actions: Tensor) -> Tensor:
                return module.compute_q_values(batch | {Columns.ACTIONS: actions})[:, None]  # type: ignore[no-any-return]

            return outputs | self.bounds.criticised(inputs.chunk(2, 1)[0].tanh(), critic)  # type: ignore[no-any-return]
        return outputs | ({"value": module.compute_values(batch)} if hasattr(module, "compute_values") else {})

    def distribution(self, inputs: Tensor) -> Tensors:
        if self.bounds is None:
            return {"logits": inputs} if self.discrete else {}
        mean, log_std = inputs.chunk(2, 1)
        bounds = self.bounds
        gaussian = bounds.squashed if self.squashes else bounds.scaled if self.scales else bounds.clipped
        return gaussian(mean, log_std.exp())  # type: ignore[no-any-return]

    def recurrent_values(self, leaves: Leaves, state: Any) -> tuple[Tensor, Any]:
        """The values along a piece of an episode, and the state after it.

        The states that episodes store will not do: the runner's copy of the critic is never trained.
        """
        with torch.no_grad():
            seen = self.preparation(*(torch.tensor(leaf, dtype=torch.float32) for leaf in leaves))
            state = state or tree.map_structure(
                lambda part: torch.as_tensor(part)[None], self.module.get_initial_state()
            )
            batch = {Columns.OBS: tree.map_structure(lambda part: part[None], seen), Columns.STATE_IN: state}
            found = self.module.forward_train(batch)
            return self.module.compute_values(batch, found.get(Columns.EMBEDDINGS))[0], found[Columns.STATE_OUT]
