"""Makes a worker's environment, with observations in the shape that the run has."""

import pickle
from typing import Any

import numpy as np

from ..environments.making import fit, made_by, make
from .channel import Message


def environment_of(request: Message) -> Any:
    """A `recipe`, which is a pickled id, spec, function or environment, replaces the id in `env`."""
    shape = tuple(request["shape"]) if "shape" in request else None
    given = pickle.loads(request["recipe"]) if request["recipe"] else request["env"]
    options = {"disable_env_checker": True, **request["options"]}
    env = make(given, **options) if isinstance(given, str) else _made(given, options)
    env = _rescaled(env, request.get("bounds"))
    env = _transposed(fit(env, shape), shape) if shape else env
    if hasattr(env.unwrapped, "ale"):
        from .atari import Console

        return Console(env)
    return env


def _rescaled(env: Any, bounds: Message | None) -> Any:
    """Actions that were recorded within other bounds went through RescaleAction. A replay shows if that is so."""
    from gymnasium import spaces, wrappers

    space = env.action_space
    if not (bounds and isinstance(space, spaces.Box) and space.is_bounded() and len(bounds["low"]) == space.low.size):
        return env
    low, high = (np.array(bounds[side], space.dtype).reshape(space.shape) for side in ("low", "high"))
    is_same = np.allclose(low, space.low) and np.allclose(high, space.high)
    return env if is_same else wrappers.RescaleAction(env, low, high)


def _made(given: Any, options: Message) -> Any:
    import gymnasium

    if isinstance(given, gymnasium.envs.registration.EnvSpec):
        return gymnasium.make(given, **options)
    return made_by(given if callable(given) else lambda: given, options.get("render_mode"))


def _transposed(env: Any, shape: tuple[int, ...]) -> Any:
    """Stable-Baselines3 moves the layers of an image to the front."""
    space = env.observation_space
    if len(shape) != 3 or shape == space.shape or space.shape != (*shape[1:], shape[0]):
        return env
    import gymnasium

    class Transposed(gymnasium.ObservationWrapper[Any, Any, Any]):
        def observation(self, image: Any) -> Any:
            return image.transpose(2, 0, 1)

    env = Transposed(env)
    low, high = map(env.observation, (space.low, space.high))
    env.observation_space = gymnasium.spaces.Box(low, high, dtype=space.dtype)
    return env
