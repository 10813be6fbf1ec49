"""One copy of the environment, with what it last showed. Actions come flat, and observations leave as leaves."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Array, Leaves
from ..errors import ElsewiseError
from ..spaces import Layout, describe, dtype_of, parts, shape_of


@dataclass
class Episode:
    """A recorded episode: how it was started, and its actions, one row for each step."""

    number: int
    start: dict[str, Any]
    actions: Array


class Stepper:
    def __init__(self, env: Any, pulse: Callable[[], None], reset: Callable[[dict[str, Any]], Any]) -> None:
        """`reset` takes an episode's start, and returns what the environment's own does."""
        self.env = env
        self.layout = Layout(describe(env.observation_space))
        self.action_layout = Layout(describe(env.action_space), "the action")
        self.start: dict[str, Any] = {}
        self.resets = 0
        self.observation: Any = None
        self.info: dict[str, Any] = {}
        self.reset_seconds = self.step_seconds = 0.0
        """What the latest reset and a replayed step took."""
        self._pulse, self._reset = pulse, reset
        self._paths = [path for path, _ in parts(self.layout.space)]
        self._action_parts = [(dtype_of(leaf), shape_of(leaf)) for _, leaf in parts(self.action_layout.space)]
        self._is_discrete = self.action_layout.space["type"] == "Discrete"
        self.action_size = sum(math.prod(shape) for _, shape in self._action_parts)

    def begin(self, start: dict[str, Any]) -> None:
        """Starts an episode as the recorded one was started."""
        self.resets += 1
        began, self.start = time.process_time(), start
        self.observation, self.info = self._reset(start)
        self.reset_seconds = time.process_time() - began

    def step(self, action: Array) -> tuple[float, bool, bool]:
        self._pulse()
        self.observation, reward, terminated, truncated, self.info = self.env.step(self._nested(action))
        return float(reward), bool(terminated), bool(truncated)

    def replay(self, actions: Array) -> None:
        began = time.process_time()
        for action in actions:
            self.step(action)
        if len(actions):
            self.step_seconds = (time.process_time() - began) / len(actions)

    def leaves(self) -> Leaves:
        """Copies, because an environment may reuse its arrays."""
        leaves = []
        for path in self._paths:
            leaf = self.observation
            for key in path:
                leaf = leaf[key]
            leaves.append(np.array(leaf))
        return leaves

    def mask(self) -> Array:
        """The legal actions, from where Gymnasium or sb3-contrib has them."""
        if "action_mask" in self.info:
            return np.hstack(self.info["action_mask"]) != 0  # type: ignore[no-any-return]
        try:
            masks = self.env.get_wrapper_attr("action_masks")
        except AttributeError:
            raise ElsewiseError(
                'the run has masks, but it has neither info["action_mask"] nor action_masks()'
            ) from None
        return np.hstack(masks()) != 0  # type: ignore[no-any-return]

    def _nested(self, action: Array) -> Any:
        if self._is_discrete:
            return int(action[0])
        space = self.env.action_space if "clip" in self.start else None
        if space is not None:
            action = action.clip(space.low.ravel(), space.high.ravel())
        leaves: list[Any] = []
        at = 0
        for dtype, shape in self._action_parts:
            size = math.prod(shape)
            dtype = "float64" if dtype == "float32" and "doubles" in self.start else dtype
            whole = not shape and dtype == "int64"
            leaves.append(int(action[at]) if whole else action[at : at + size].astype(dtype).reshape(shape))
            at += size
        return (
            leaves[0] if self.action_layout.space["type"] not in ("Dict", "Tuple") else self.action_layout.join(leaves)
        )
