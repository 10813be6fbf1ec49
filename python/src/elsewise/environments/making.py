"""Makes an environment from its id, with the usual wrappers between it and an agent that observes something else."""

import importlib
import math
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ..errors import ElsewiseError, cause_of

# Packages that register their environments only once they are imported.
_PACKAGES = {"ale_py": r"ALE/|\w+(NoFrameskip|Deterministic)-v|\w+-v[04]$", "minigrid": "MiniGrid-|BabyAI-"}
_ATARI_SIDE = 84

Shape = tuple[int, ...]


def registered(env_id: str) -> Any:
    """Gymnasium, once the installed package that has this id has registered it."""
    try:
        gymnasium = importlib.import_module("gymnasium")
    except ImportError:
        raise ElsewiseError(f'"{env_id}" needs Gymnasium: pip install gymnasium') from None
    for package, pattern in _PACKAGES.items():
        if env_id not in gymnasium.registry and re.match(pattern, env_id):
            with suppress(ImportError):
                importlib.import_module(package)
    return gymnasium


def function_named(name: str) -> Callable[[], Any] | None:
    """What `module:function` names. None for anything else, such as Gymnasium's `module:Name-v0`."""
    module, _, function = name.partition(":")
    if not function.isidentifier():
        return None
    found = getattr(importlib.import_module(module), function, None)
    # An id need not have a version, and is then often the name of its class.
    ids = registered(name).registry.values()
    return found if callable(found) and not any(spec.name == function and not spec.namespace for spec in ids) else None


def made_by(function: Callable[[], Any], render_mode: str | None) -> Any:
    import gymnasium

    env = function()
    if not isinstance(env, gymnasium.Env):
        raise ElsewiseError(f"the function must return one Gymnasium environment, but gave a {type(env).__name__}")
    # The user's own may have been made to open a window, or not to draw at all.
    env.unwrapped.render_mode = render_mode
    return env


def make(env_id: str, shape: Shape | None = None, **options: Any) -> Any:
    """As `gymnasium.make`, but the id may also be `module:function`.

    `shape` is that of the one array that the agent observes, with its layers first or last.
    """
    gymnasium = registered(env_id)
    try:
        function = function_named(env_id)
        env = made_by(function, options.get("render_mode")) if function else gymnasium.make(env_id, **options)
    except Exception as error:
        raise ElsewiseError(f'cannot make the environment "{env_id}": {cause_of(error)}') from error
    return env if shape is None else fit(env, shape)


def fit(env: Any, shape: Shape | None = None) -> Any:
    """Adds what Stable-Baselines3, its Zoo and MiniGrid train with. The result may still not have the shape."""
    from gymnasium import spaces, wrappers

    from .stack import FrameStack

    library = type(env.unwrapped).__module__.partition(".")[0]
    if isinstance(env.observation_space, spaces.Dict) and "mission" in env.observation_space.spaces:
        grid = importlib.import_module("minigrid.wrappers")
        flat = shape and len(shape) == 1 and shape[0] != math.prod(env.observation_space["image"].shape or ())
        env = grid.FlatObsWrapper(env) if flat else grid.ImgObsWrapper(env)
    if shape is None:
        return env
    if library == "ale_py" and shape.count(_ATARI_SIDE) == 2 and _ATARI_SIDE not in env.observation_space.shape:
        env = _atari(env)
    have = env.observation_space.shape
    if have is None or _is_same(have, shape):
        return env
    if shape[1:] == have:
        return FrameStack(env, shape[0], on_last_axis=False)
    frames, rest = divmod(math.prod(shape), math.prod(have))
    if have and frames > 1 and not rest and len(have) == len(shape):
        env = FrameStack(env, frames, on_last_axis=True)
        have = env.observation_space.shape
    if len(shape) == 1 < len(have) and math.prod(have) == shape[0]:
        return wrappers.FlattenObservation(env)
    return env


def _is_same(have: Shape, wanted: Shape) -> bool:
    return wanted in (have, (*have[2:], *have[:2]))


def _atari(env: Any) -> Any:
    try:
        preprocessing = importlib.import_module("stable_baselines3.common.atari_wrappers")
        # Whole games with their own score, as in the Zoo's evaluation.
        return preprocessing.AtariWrapper(env, terminal_on_life_loss=False, clip_reward=False)
    except (ImportError, AssertionError) as error:
        raise ElsewiseError(
            "an 84×84 Atari screen needs: pip install stable-baselines3 opencv-python-headless"
        ) from error
