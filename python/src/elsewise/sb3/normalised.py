"""Whether a model was trained under VecNormalize. Its zip says so only through its last observations.

Under VecNormalize, a model keeps the last observation both raw and as its policy saw it. Without, an on-policy model
keeps no raw one, but an off-policy model keeps the one before the last in its place.
"""

import copy
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..agents.agent import keeping_random_state
from ..arrays import Array

_TRIAL_STEPS, _TRIAL_EPISODE_STEPS = 1000, 100
_MOST_FEATURES = 64
_STRANGER = 10
"""How many times stranger than any real observation the policy's own must be."""


class LastObservations(NamedTuple):
    raw: Any
    seen: Any
    off_policy: bool


def last_observations(attributes: Mapping[str, Any]) -> LastObservations | None:
    """From a model's attributes or its zip's. None if it cannot have been normalised."""
    raw, seen = attributes.get("_last_original_obs"), attributes.get("_last_obs")
    return None if raw is None else LastObservations(raw, seen, "buffer_size" in attributes)


def is_plainly_normalised(last: LastObservations, space: Any) -> bool:
    return not last.off_policy or (last.seen is not None and _differ_in_kind(last.raw, last.seen, space))


def is_foreign_to(env: Any, last: LastObservations) -> bool:
    """Whether the environment could not have shown what the policy saw last. It is played at random to find out.

    Real observations keep to relations, such as a flag's two values, a sine and its cosine, or a place and the speed
    before it. These are linear in the features and their squares, so a Mahalanobis distance shows a broken one.
    """
    # VecNormalize gives float32, so any other type has settled the question.
    if last.seen is None or not (seen := _floats(last.seen, len(_leaves(last.seen)[0]))).size:
        return False
    raw, (real, times) = _floats(last.raw, len(seen)), _played(env)
    if real.shape[1] != seen.shape[1] or not np.isfinite(real).all():
        return False
    # What never varied may be rare, and one step may change it.
    varied = np.flatnonzero(real.std(0) > 0)
    kept = varied[:: -(-len(varied) // _MOST_FEATURES) or 1]
    real, raw, seen = ((rows[:, kept] - real[:, kept].mean(0)) / real[:, kept].std(0) for rows in (real, raw, seen))

    states = [np.hstack([rows, rows**2]) for rows in (real, raw, seen)]
    # The raw observation is real too, and lies where the trained agent goes, which random play may never reach.
    limit = _STRANGER * np.maximum(1, _strangeness(states[0], states[1]))
    is_foreign = _strangeness(states[0], states[2]) > limit
    if len(later := np.flatnonzero(times)):
        steps = np.hstack([real[later - 1], real[later]])
        follows = _strangeness(steps, np.hstack([raw, seen])) <= limit
        starts = real[times == 0]
        begins = (np.abs(seen - starts.mean(0)) <= 2 * np.ptp(starts, 0) + 1e-3).all(1)
        is_foreign |= ~follows & ~begins
    return bool(is_foreign.mean() > 0.5)


def _strangeness(usual: Array, rows: Array) -> Array:
    """Each row's Mahalanobis distance from the usual ones, where the furthest of those has 1."""
    centred = np.concatenate([usual, rows]) - usual.mean(0)
    covariance = centred[: len(usual)].T @ centred[: len(usual)] / len(usual) + 1e-4 * np.eye(usual.shape[1])
    distances = np.sqrt((centred.T * np.linalg.solve(covariance, centred.T)).sum(0))
    return distances[len(usual) :] / max(1, distances[: len(usual)].max())  # type: ignore[no-any-return]


def _played(env: Any) -> tuple[Array, Array]:
    """Observations, and the time of each in its episode."""
    actions, rows, times, over = copy.deepcopy(env.action_space), [], [0], True
    actions.seed(0)
    with keeping_random_state():
        for step in range(_TRIAL_STEPS):
            if over or times[-1] == _TRIAL_EPISODE_STEPS:
                observation, over = env.reset(seed=step)[0], False
                times.append(0)
            else:
                observation, _, terminated, truncated, _ = env.step(actions.sample())
                over = terminated or truncated
                times.append(times[-1] + 1)
            rows.append(_floats(observation, 1, env.observation_space))
    return np.concatenate(rows), np.array(times[1:])


def _leaves(value: Any) -> list[Any]:
    return [value[key] for key in sorted(value.keys())] if hasattr(value, "keys") else [value]


def _floats(observations: Any, count: int, space: Any = None) -> Array:
    """The float32 parts, side by side."""
    leaves = zip(_leaves(observations), _leaves(observations if space is None else space), strict=True)
    columns = [np.reshape(leaf, (count, -1)) for leaf, typed in leaves if typed.dtype == np.float32]
    return np.hstack([np.empty((count, 0)), *columns])


def _differ_in_kind(raw: Any, seen: Any, space: Any) -> bool:
    if isinstance(raw, dict):
        return any(_differ_in_kind(raw[key], seen[key], space[key]) for key in raw)
    if (raw.dtype, raw.shape) != (seen.dtype, seen.shape):
        return True
    if not hasattr(space, "low"):
        return False
    # Some environments overstep their bounds a little.
    slack = 0.05 * (space.high.astype(float) - space.low)
    within = [((space.low - slack <= each) & (each <= space.high + slack)).all() for each in (raw, seen)]
    return bool(within[0] and not within[1])
