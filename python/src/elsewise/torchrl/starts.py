"""Notes the resets of a Gymnasium environment that TorchRL steps. A collector's batch comes too late to tell."""

from collections import deque
from typing import Any

import gymnasium
import numpy as np
from torchrl.envs import TransformedEnv

from ..arrays import Array
from ..starts import Starts

_MOST_WAITING = 1 << 16


class Tap(gymnasium.Wrapper[Any, Any, Any, Any]):
    """It passes everything along untouched."""

    def __init__(self, env: Any) -> None:
        super().__init__(env)
        self._starts = Starts(env)
        self._begun: deque[str] = deque(maxlen=_MOST_WAITING)
        # A collector resets the environment as soon as it is made.
        self._starts.note([0])

    def reset(self, **arguments: Any) -> Any:
        result = self.env.reset(**arguments)
        self._starts.note([0], arguments.get("seed"), arguments.get("options"))
        return result

    def step(self, action: Any) -> Any:
        self._begun.extend(self._starts.take(action).values())
        return self.env.step(action)

    def starts_in(self, times: Array) -> dict[int, str]:
        """By row of the batch that has just been collected. Earlier starts were of rollouts that are not recorded."""
        begun, self._begun = self._begun, deque(maxlen=_MOST_WAITING)
        return dict(zip(reversed(np.flatnonzero(times == 0).tolist()), reversed(begun), strict=False))

    def __getattr__(self, name: str) -> Any:
        """TorchRL offers the attributes of the environment as its own."""
        if name == "env":
            raise AttributeError(name)
        return getattr(self.env, name)


def tap(env: Any) -> Tap | None:
    """None unless it wraps one Gymnasium environment, in this process."""
    held = vars(env.base_env if isinstance(env, TransformedEnv) else env)
    if not isinstance(held.get("_env"), gymnasium.Env):
        return None
    if not isinstance(held["_env"], Tap):
        held["_env"] = Tap(held["_env"])
    return held["_env"]  # type: ignore[no-any-return]
