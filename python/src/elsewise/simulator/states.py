"""Puts the environment in the state that an observation shows, where the one determines the other.

What the observation hides, such as a body's place along the floor, stays as it was. The environment then computes the
observation afresh, so that features which follow from others do.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..arrays import Array
from ..errors import ElsewiseError
from .channel import Message
from .stepper import Stepper

Setter = Callable[[Any, Array, Array], tuple[Array, Message]]
"""From the bare environment, the wanted observation and where it differs, to what is shown and how it stands."""


def can_show(stepper: Stepper) -> bool:
    """Whether there is a setter, and no wrapper changes what it shows. It disturbs the environment."""
    env, setter = stepper.env.unwrapped, _setter_of(stepper.env.unwrapped)
    if setter is None or stepper.env.observation_space != env.observation_space:
        return False
    now = np.array(stepper.observation, np.float64)
    shown = setter(env, now, np.zeros(len(now), bool))[0]
    return bool(np.allclose(shown, now, rtol=1e-5, atol=1e-6))


def show(stepper: Stepper, wanted: Array) -> Message:
    env, setter = stepper.env.unwrapped, _setter_of(stepper.env.unwrapped)
    if setter is None:
        raise ElsewiseError("its state cannot be set from an observation")
    now = np.asarray(stepper.observation)
    shown, standing = setter(env, wanted, wanted.astype(now.dtype) != now)
    stepper.observation = np.asarray(shown, now.dtype)
    return standing


def _setter_of(env: Any) -> Setter | None:
    names = {base.__name__ for base in type(env).__mro__}
    if "MujocoEnv" in names:
        return _body if _is_pose_then_velocity(env) else None
    return next((setter for name, setter in _CLASSIC.items() if name in names), None)


def _is_pose_then_velocity(env: Any) -> bool:
    parts = getattr(env, "observation_structure", {})
    poses = env.model.nq - parts.get("skipped_qpos", 0)
    return bool(parts.get("qpos") == poses and parts.get("qvel") == env.model.nv)


def _body(env: Any, wanted: Array, changed: Array) -> tuple[Array, Message]:
    import mujoco

    model, data = env.model, env.data
    state = np.concatenate([data.qpos, data.qvel])
    shown = state[env.observation_structure.get("skipped_qpos", 0) :]
    np.copyto(shown, wanted[: len(shown)], where=changed[: len(shown)])
    pose = state[: model.nq]
    # A reset adds noise to a quaternion too, and shows it so.
    if changed[: env.observation_structure["qpos"]].any():
        mujoco.mj_normalizeQuat(model, pose)
    _set_motors(env, wanted, changed)
    env.set_state(pose, state[model.nq :])
    mujoco.mj_rnePostConstraint(model, data)
    limited = np.flatnonzero(model.jnt_limited)
    angles, (low, high) = data.qpos[model.jnt_qposadr[limited]], model.jnt_range[limited].T
    return env._get_obs(), {
        "ended": not getattr(env, "is_healthy", True) and bool(getattr(env, "_terminate_when_unhealthy", True)),
        "overlap": -float(data.contact.dist.min(initial=0)),
        "overreach": float(np.maximum(low - angles, angles - high).max(initial=0)),
    }


def _set_motors(env: Any, wanted: Array, changed: Array) -> None:
    """An observation that shows the actuators' forces shows the last action, so that is set to give them."""
    import mujoco

    model, parts = env.model, env.observation_structure
    if not parts.get("qfrc_actuator"):
        return
    # The forces are the last of the joints', since a free root has none.
    end = sum(parts.get(name, 0) for name in ("qpos", "qvel", "cinert", "cvel", "qfrc_actuator"))
    motors = np.flatnonzero(model.actuator_trntype == mujoco.mjtTrn.mjTRN_JOINT)
    at = end - model.nv + model.jnt_dofadr[model.actuator_trnid[motors, 0]]
    controls = wanted[at] / (model.actuator_gear[motors, 0] * model.actuator_gainprm[motors, 0])
    env.data.ctrl[motors] = np.where(changed[at], controls, env.data.ctrl[motors])


def _plain(env: Any, wanted: Array, changed: Array, ends: Callable[[Array], Any]) -> tuple[Array, Message]:
    env.state = np.where(changed, wanted, env.state)
    return env.state, _standing(env, env.state, ends(env.state))


def _cart(env: Any, wanted: Array, changed: Array) -> tuple[Array, Message]:
    return _plain(
        env, wanted, changed, lambda x: abs(x[0]) > env.x_threshold or abs(x[2]) > env.theta_threshold_radians
    )


def _car(env: Any, wanted: Array, changed: Array) -> tuple[Array, Message]:
    return _plain(env, wanted, changed, lambda x: x[0] >= env.goal_position and x[1] >= env.goal_velocity)


def _links(env: Any, wanted: Array, changed: Array) -> tuple[Array, Message]:
    """A cosine and a sine for each joint, then each joint's speed."""
    end = 2 * len(wanted) // 3
    angles = np.arctan2(wanted[1:end:2], wanted[:end:2])
    moved = np.concatenate([changed[:end:2] | changed[1:end:2], changed[end:]])
    env.state = np.where(moved, np.concatenate([angles, wanted[end:]]), env.state)
    shown = env._get_obs() if hasattr(env, "_get_obs") else env._get_ob()
    return shown, _standing(env, shown, hasattr(env, "_terminal") and env._terminal())


def _standing(env: Any, shown: Array, ended: Any) -> Message:
    space = env.observation_space
    overreach = np.maximum(space.low - shown, shown - space.high).max(initial=0)
    return {"ended": bool(ended), "overlap": 0.0, "overreach": float(overreach)}


_CLASSIC: dict[str, Setter] = {
    "CartPoleEnv": _cart,
    "MountainCarEnv": _car,
    "Continuous_MountainCarEnv": _car,
    "PendulumEnv": _links,
    "AcrobotEnv": _links,
}
