"""MuJoCo bodies, named after the joints, bodies and actuators of the model that was loaded."""

import re
from typing import Any

import numpy as np

from .vocabulary import Names, height, lean, motion

# mjtJoint, and the transmission mjTRN_JOINT.
_FREE, _BALL, _SLIDE = 0, 1, 2
_DRIVES_JOINT = 0

_SPELT_OUT = {"r": "right", "l": "left", "lwaist": "lower waist"} | {
    f"{side[0]}{part}": f"{side} {part}" for side in ("back", "front") for part in ("thigh", "shin", "foot")
}
_SPATIAL = [f"{kind} {axis}" for kind in ("{turning}", "{straight}") for axis in "xyz"]
_INERTIA = [*(f"inertia {axes}" for axes in ("xx", "yy", "zz", "xy", "xz", "yz")), *(f"mass offset {a}" for a in "xyz")]


def mujoco_body(env: Any) -> Names:
    """The observation is named only when Gymnasium's own code assembles it."""
    model = env.model
    module = getattr(getattr(type(env), "_get_obs", None), "__module__", "")
    task = re.fullmatch(r"gymnasium\.envs\.mujoco\.(\w+)_v([45])", module)
    features = _observed(env, task[1], newest=task[2] == "5") if task else None
    return Names(features, [_actuator(model, index) for index in range(model.nu)])


def _observed(env: Any, task: str, newest: bool) -> list[Any]:
    """Version 5 leaves out what is always zero."""
    model = env.model
    joints = [_coordinates(model, index) for index in range(model.njnt)]
    positions, velocities = ([each for joint in joints for each in joint[side]] for side in (0, 1))
    if task == "inverted_double_pendulum":
        links = [f"{_name(each)} {part}" for part in ("sine", "cosine") for each in positions[1:]]
        return [positions[0], *links, *velocities, *_forces(model, "constraint")[: 1 if newest else None]]
    if task == "reacher":
        links = [f"{_name(each)} {part}" for part in ("cosine", "sine") for each in positions[:2]]
        gap = [f"fingertip {axis} offset from the target" for axis in ("xy" if newest else "xyz")]
        return [*links, *positions[2:], *velocities[:2], *gap]
    if task == "pusher":
        places = [f"{body} {axis} position" for body in ("fingertip", "object", "goal") for axis in "xyz"]
        return [*positions[:7], *velocities[:7], *places]

    def included(part: str) -> bool:
        older = task.startswith("humanoid") or (part == "cfrc_ext" and vars(env).get("_use_contact_forces", False))
        return bool(vars(env).get(f"_include_{part}_in_observation", older))

    def of_bodies(parts: list[str], **words: str) -> list[str]:
        bodies = [_body(model, index) for index in range(newest, model.nbody)]
        return [f"{body} {part.format(**words)}" for body in bodies for part in parts]

    hidden = 1 if task in ("hopper", "walker2d", "half_cheetah") else 2
    excluded = vars(env).get("_exclude_current_positions_from_observation", task.startswith("humanoid"))
    extras = {
        "cinert": of_bodies([*_INERTIA, "mass"]),
        "cvel": of_bodies(_SPATIAL, turning="body angular velocity", straight="body velocity"),
        "qfrc_actuator": _forces(model, "actuator")[6 * newest :],
        "cfrc_ext": of_bodies(_SPATIAL, turning="contact torque", straight="contact force"),
    }
    chosen = [name for part, names in extras.items() if included(part) for name in names]
    return [*positions[hidden * excluded :], *velocities, *chosen]


def _coordinates(model: Any, index: int) -> tuple[list[Any], list[Any]]:
    """A joint's entries in qpos and in qvel."""
    kind, owner = model.jnt_type[index], model.jnt_bodyid[index]
    joint, body = _joint(model, index), _body(model, owner)
    if kind in (_FREE, _BALL):
        subject = body if kind == _FREE else joint
        straight = [_along(body, axis) for axis in range(3)] if kind == _FREE else []
        positions = [*(pair[0] for pair in straight), *(f"{subject} orientation {part}" for part in "wxyz")]
        return positions, [*(pair[1] for pair in straight), *(f"{subject} angular velocity {a}" for a in "xyz")]
    direction = model.jnt_axis[index]
    axis = int(np.argmax(direction))
    # Sliders on a body that hangs from the world place the whole robot, and a hinge beside them turns it.
    is_root = model.body_parentid[owner] == 0 and _SLIDE in model.jnt_type[model.jnt_bodyid == owner]
    if is_root and direction[axis] == 1:
        position, velocity = _along(body, axis) if kind == _SLIDE else _about(body, axis)
        return [position], [velocity]
    if kind == _SLIDE:
        return [f"{joint} position"], [f"{joint} velocity"]
    return [f"{joint} angle"], [f"{joint} angular velocity"]


def _along(body: str, axis: int) -> tuple[Any, Any]:
    thing = f"the {body}"
    if axis == 2:
        return height(f"{body} height", thing), motion(f"{body} vertical velocity", thing, "downwards", "upwards")
    return f"{body} {'xy'[axis]} position", f"{body} {'xy'[axis]} velocity"


def _about(body: str, axis: int) -> tuple[Any, Any]:
    if axis == 1:
        thing = f"the {body}"
        return lean(f"{body} pitch", thing, "back", "forward"), motion(
            f"{body} pitch rate", thing, "back", "forward", verb="tipping"
        )
    turn = "yaw" if axis else "roll"
    return f"{body} {turn}", f"{body} {turn} rate"


def _forces(model: Any, source: str) -> list[str]:
    """One for each degree of freedom."""
    joints = model.dof_jntid.tolist()
    return [
        f"{_joint(model, joint)} {source} force" + (f" {dof - joints.index(joint)}" if joints.count(joint) > 1 else "")
        for dof, joint in enumerate(joints)
    ]


def _actuator(model: Any, index: int) -> str:
    if model.actuator_trntype[index] != _DRIVES_JOINT:
        return f"{_plain(model.actuator(index).name) or f'actuator {index}'} control"
    joint = model.actuator_trnid[index, 0]
    # An actuator with a bias is a servo, whose control is a target and no force.
    effort = "target" if model.actuator_biastype[index] else "force" if model.jnt_type[joint] == _SLIDE else "torque"
    return f"{_joint(model, joint)} {effort}"


def _joint(model: Any, index: int) -> str:
    name = _plain(model.joint(index).name) or f"joint {index}"
    return name if "joint" in name else f"{name} joint"


def _body(model: Any, index: int) -> str:
    return _plain(model.body(index).name) or f"body {index}"


def _plain(name: str) -> str:
    return " ".join(_SPELT_OUT.get(word, word) for word in re.findall(r"[^\W\d_]+|\d+", name))


def _name(feature: Any) -> str:
    return feature if isinstance(feature, str) else str(feature["name"])
