"""The Arcade Learning Environment."""

import re
from typing import Any

from .vocabulary import Names


def atari(env: Any) -> Names:
    """A screen needs no names."""
    meanings = [re.findall("NOOP|UP|DOWN|LEFT|RIGHT|FIRE", meaning) for meaning in env.get_action_meanings()]
    choices = [" + ".join(parts).lower().replace("noop", "do nothing") for parts in meanings]
    memory = [f"RAM byte {address}" for address in range(128)] if env.observation_space.shape == (128,) else None
    return Names(memory, choices if hasattr(env.action_space, "n") else ["stick radius", "stick angle", "fire button"])
