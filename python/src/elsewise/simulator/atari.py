"""Starts an Atari episode from training again. It may begin in the middle of a game, with the next life.

The emulator's state has no screen, so the run's own first observation stands in for it.
"""

import base64
import zlib
from typing import Any

import gymnasium
import numpy as np

from ..environments.layers import layers_of
from ..errors import ElsewiseError


class Console(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Ends episodes and clips rewards as the recorded environment did, which an id alone does not say."""

    def __init__(self, env: Any) -> None:
        super().__init__(env)
        self._recorded: dict[str, Any] = {}

    def reset(self, **arguments: Any) -> Any:
        self._recorded = {}
        return self.env.reset(**arguments)

    def resume(self, start: dict[str, Any], **arguments: Any) -> Any:
        from ale_py import ALEState

        emulator, layers = start["emulator"], layers_of(self.env)
        game, state = layers[-1], ALEState(zlib.decompress(base64.b64decode(emulator["state"])))
        # The reset is for the wrappers' sake, and for the last action, which may stick and is not in the state.
        game.restore_state(state)
        _set(layers, "was_real_done", True)
        info = self.env.reset(seed=start.get("seed"), **arguments)[1]
        game.restore_state(state)
        _set(layers, "lives", game.ale.lives())
        self._recorded = emulator
        return self._show(base64.b64decode(start["first"]), layers), info

    def step(self, action: Any) -> Any:
        ale = self.unwrapped.ale  # type: ignore[attr-defined]
        lives = ale.lives()
        observation, reward, terminated, truncated, info = self.env.step(action)
        terminated = terminated or (self._recorded.get("one_life", False) and 0 < ale.lives() < lives)
        reward = np.sign(float(reward)) if self._recorded.get("clips_rewards") else reward
        return observation, reward, terminated, truncated, info

    def _show(self, recorded: bytes, layers: list[Any]) -> Any:
        space: Any = self.observation_space
        if not isinstance(space, gymnasium.spaces.Box) or len(recorded) != space.low.nbytes:
            raise ElsewiseError(f"the run's observations are not of its space, {space}")
        first = np.frombuffer(recorded, space.dtype).reshape(space.shape).copy()
        for layer in layers:
            # Gymnasium's stack, from 1.0 and before.
            if (queue := vars(layer).get("obs_queue", vars(layer).get("frames"))) is not None:
                queue.extend(_frames_of(first, layer))
        return first


def _set(layers: list[Any], name: str, value: Any) -> None:
    for layer in layers:
        if name in vars(layer):
            setattr(layer, name, value)


def _frames_of(observation: Any, stack: Any) -> list[Any]:
    """`observation` is the stack's own, or that with its layers moved to the front."""
    frame, whole = stack.env.observation_space.shape, stack.observation_space.shape
    own = observation if observation.shape == whole else np.moveaxis(observation, 0, -1).reshape(whole)
    return list(own) if whole[1:] == frame else np.split(own, whole[-1] // frame[-1], -1)
