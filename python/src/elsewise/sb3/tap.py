"""The steps of an algorithm that shows its callbacks none, such as ARS, taken from its environment."""

from collections.abc import Callable
from typing import Any

from stable_baselines3.common.vec_env import VecEnvWrapper


class Tap(VecEnvWrapper):
    def __init__(self, venv: Any, on_reset: Callable[[Any], None], on_step: Callable[[dict[str, Any]], None]) -> None:
        """`on_step` gets what other algorithms have in their `locals`."""
        super().__init__(venv)
        self._on_reset, self._on_step = on_reset, on_step
        self._actions: Any = None

    def reset(self) -> Any:
        observations = self.venv.reset()
        self._on_reset(observations)
        return observations

    def step_async(self, actions: Any) -> None:
        self._actions = actions
        self.venv.step_async(actions)

    def step_wait(self) -> Any:
        result = self.venv.step_wait()
        self._on_step(dict(zip(("new_obs", "rewards", "dones", "infos"), result, strict=True), actions=self._actions))
        return result


def untap(model: Any) -> None:
    if isinstance(model.env, Tap):
        model.env = model.env.venv
