"""Gymnasium's classic control and Box2D environments."""

from typing import Any

from .vocabulary import Names, contact, height, lean, motion, place

_SIDEWAYS = ("to the left", "to the right")
_TURNING = ("clockwise", "anticlockwise")


def cart_pole(env: Any) -> Names:
    """The server has the words, with the picture."""
    features = ["cart position", "cart velocity", "pole angle", "pole angular velocity"]
    return Names(features, ["push left", "push right"])


def mountain_car(env: Any) -> Names:
    features = [place("car position", "the car"), motion("car velocity", "the car", *_SIDEWAYS)]
    return Names(features, ["accelerate left", "coast", "accelerate right"] if _chooses(env) else ["force"])


def pendulum(env: Any) -> Names:
    # The angle is zero upright, and grows anticlockwise.
    features = [
        height("pendulum angle cosine", "the pendulum's tip"),
        place("pendulum angle sine", "the pendulum's tip", less="right", more="left"),
        motion("pendulum angular velocity", "the pendulum", *_TURNING, verb="swinging"),
    ]
    return Names(features, ["torque"])


def acrobot(env: Any) -> Names:
    angles = [f"{joint} angle {part}" for joint in ("shoulder", "elbow") for part in ("cosine", "sine")]
    speeds = [
        motion(f"{joint} angular velocity", f"the {joint}", *_TURNING, "turning") for joint in ("shoulder", "elbow")
    ]
    return Names([*angles, *speeds], ["clockwise torque", "no torque", "anticlockwise torque"])


def lunar_lander(env: Any) -> Names:
    features = [
        place("horizontal position", "the lander"),
        height("altitude", "the lander"),
        motion("horizontal velocity", "the lander", *_SIDEWAYS),
        motion("vertical velocity", "the lander", "downwards", "upwards"),
        lean("tilt", "the lander", "right", "left"),
        motion("angular velocity", "the lander", *_TURNING, verb="turning"),
        # The first leg is the one that is drawn on the right.
        contact("right leg"),
        contact("left leg"),
    ]
    choices = ["do nothing", "fire left engine", "fire main engine", "fire right engine"]
    return Names(features, choices if _chooses(env) else ["main engine throttle", "side engine throttle"])


def bipedal_walker(env: Any) -> Names:
    features: list[Any] = [
        lean("hull angle", "the hull", "forward", "back"),
        motion("hull angular velocity", "the hull", "forward", "back", verb="tipping"),
        motion("horizontal velocity", "the walker", "backwards", "forwards"),
        motion("vertical velocity", "the walker", "downwards", "upwards"),
    ]
    actions = []
    for leg in ("first", "second"):
        features += [f"{leg} {joint} {part}" for joint in ("hip", "knee") for part in ("angle", "angular velocity")]
        features.append(contact(f"{leg} foot"))
        actions += [f"{leg} hip torque", f"{leg} knee torque"]
    # The rays fan forward from straight down, 0.15 radians apart.
    features += [f"lidar range at {ray * 8.594:.0f}°" for ray in range(10)]
    return Names(features, actions)


def car_racing(env: Any) -> Names:
    choices = ["do nothing", "steer right", "steer left", "gas", "brake"]
    return Names(None, choices if _chooses(env) else ["steering", "gas", "brake"])


def _chooses(env: Any) -> bool:
    return hasattr(env.action_space, "n")
