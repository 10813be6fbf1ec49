"""Names in the form that the options `features` and `actions` take, and words that many environments share."""

from dataclasses import dataclass
from typing import Any

Feature = dict[str, Any]


@dataclass
class Names:
    features: Any = None
    """For one frame: a list, or a dict of lists for a Dict space."""
    actions: list[Any] | None = None
    stack: int = 1
    """How many frames an observation holds."""


def place(name: str, thing: str, less: str = "left", more: str = "right") -> Feature:
    return _position(
        name, thing, (f"further {less}", f"further {more}"), (f"unusually far {less}", f"unusually far {more}")
    )


def height(name: str, thing: str) -> Feature:
    return _position(name, thing, ("lower", "higher"), ("low", "high"))


def _position(name: str, thing: str, compared: tuple[str, str], absolute: tuple[str, str]) -> Feature:
    less, more = (f"{thing} had been {where}" for where in compared)
    low, high = (f"{thing} was {where}" for where in absolute)
    return {"name": name, "words": {"more": more, "less": less, "high": high, "low": low}}


def motion(name: str, thing: str, negative: str, positive: str, verb: str = "moving") -> Feature:
    """A velocity, whose sign is a direction such as "to the left"."""
    words = {
        "more": f"{thing} had been {verb} more {positive}",
        "less": f"{thing} had been {verb} more {negative}",
        "lessPositive": f"{thing} had been {verb} more slowly {positive}",
        "lessNegative": f"{thing} had been {verb} more slowly {negative}",
        "high": f"{thing} was {verb} fast {positive}",
        "low": f"{thing} was {verb} fast {negative}",
    }
    return {"name": name, "words": words}


def lean(name: str, thing: str, negative: str, positive: str) -> Feature:
    words = {
        "more": f"{thing} had leaned further {positive}",
        "less": f"{thing} had leaned further {negative}",
        "lessPositive": f"{thing} had leaned less far {positive}",
        "lessNegative": f"{thing} had leaned less far {negative}",
        "high": f"{thing} leaned far {positive}",
        "low": f"{thing} leaned far {negative}",
    }
    return {"name": name, "words": words}


def contact(name: str) -> Feature:
    return {"name": name, "labels": ["in the air", "on the ground"]}
