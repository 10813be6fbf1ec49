"""What one agent sees. PettingZoo hands over the legal actions inside the observation, and a run keeps them apart."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..arrays import Array

MASK = "action_mask"


def is_team(env: Any) -> bool:
    """Gymnasium's spaces are attributes, and PettingZoo's are functions of the agent."""
    return callable(getattr(env, "observation_space", None))


def is_turn_based(env: Any) -> bool:
    return hasattr(env, "agent_iter")


def space_without_mask(space: Any) -> Any:
    from gymnasium import spaces

    if not (isinstance(space, spaces.Dict) and MASK in space.spaces):
        return space
    rest = without_mask(space.spaces)
    return spaces.Dict(list(rest.items())) if isinstance(rest, dict) else rest


def without_mask(observation: Any) -> Any:
    if not (isinstance(observation, Mapping) and MASK in observation):
        return observation
    rest = {key: part for key, part in observation.items() if key != MASK}
    return rest["observation"] if list(rest) == ["observation"] else rest


def mask_of(observation: Any, info: Any) -> Array | None:
    for holder in (observation, info):
        if isinstance(holder, Mapping) and holder.get(MASK) is not None:
            return np.hstack(holder[MASK]) != 0  # type: ignore[no-any-return]
    return None
