"""Finds an environment's names through its wrappers. A name that might be wrong is not given."""

from collections.abc import Callable, Mapping
from typing import Any

from ..spaces import Space, named_parts
from . import control, toy_text
from .atari import atari
from .chain import Chain, chain_of
from .minigrid import minigrid
from .mujoco import mujoco_body
from .vocabulary import Names

_LIBRARIES = ("gymnasium", "gym", "ale_py")
_BY_CLASS: dict[str, Callable[[Any], Names]] = {
    "AcrobotEnv": control.acrobot,
    "AtariEnv": atari,
    "BipedalWalker": control.bipedal_walker,
    "BlackjackEnv": toy_text.blackjack,
    "CarRacing": control.car_racing,
    "CartPoleEnv": control.cart_pole,
    "CliffWalkingEnv": toy_text.cliff_walking,
    "Continuous_MountainCarEnv": control.mountain_car,
    "FrozenLakeEnv": toy_text.frozen_lake,
    "LunarLander": control.lunar_lander,
    "MountainCarEnv": control.mountain_car,
    "MujocoEnv": mujoco_body,
    "PendulumEnv": control.pendulum,
    "TaxiEnv": toy_text.taxi,
}


def names_of(env: Any, observations: Space, actions: Space) -> Names:
    """`env` is an environment, a vector of them or an id. The spaces are those that are recorded."""
    chain = chain_of(env)
    own = _own_names(chain)
    features = _fitted(own.features, chain, observations)
    # A stand-in of another size was made with other arguments than the real one.
    differs = chain.stand_in and own.features is not None and features is None and "image" not in own.features
    count = actions.get("n") or (named_parts(actions)[0] if actions["type"] == "Box" else None)
    same_kind = hasattr(getattr(chain.base, "action_space", None), "n") == ("n" in actions)
    holds = own.actions and len(own.actions) == count and same_kind and not (chain.alters_actions or differs)
    return Names(features, own.actions if holds else None, chain.stack)


def _own_names(chain: Chain) -> Names:
    for ancestor in type(chain.base).__mro__:
        library = ancestor.__module__.partition(".")[0]
        if library == "minigrid" and ancestor.__name__ == "MiniGridEnv":
            return minigrid(chain.base, chain.wrappers)
        if library in _LIBRARIES and ancestor.__name__ in _BY_CLASS:
            return _BY_CLASS[ancestor.__name__](chain.base)
    return Names()


def _fitted(features: Any, chain: Chain, space: Space) -> Any:
    """The base's features for the space that the wrappers leave, or None where they do not fit it."""
    if features is None:
        return None
    if space["type"] == "Dict":
        known = features if isinstance(features, Mapping) else {}
        return {key: _fitted(known.get(key), chain, inner) for key, inner in space["entries"]}
    if space["type"] == "Tuple":
        if len(features) != len(space["spaces"]) or isinstance(features, Mapping):
            return None
        return [_fitted([each], chain, inner) for each, inner in zip(features, space["spaces"], strict=True)]
    if isinstance(features, Mapping):
        return _fitted(features.get("image"), chain, space) if named_parts(space)[1] == "layers" else None
    count = named_parts(space)[0]
    if "TimeAwareObservation" in chain.wrappers and count == (len(features) + 1) * chain.stack:
        features = [*features, "time"]
    if count != len(features) * chain.stack:
        return None
    # After scaling or shifting, a sign is no direction and a number is no category.
    return (
        [each if isinstance(each, str) else each["name"] for each in features]
        if chain.alters_observations
        else features
    )
