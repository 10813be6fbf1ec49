"""What ties a team's runs together."""

import json
import re
from typing import Any


def turn_text(game: str, turn: int, agent: Any) -> str:
    """A step's place among the team's: the episode that they share, how often it had been stepped, and who moved."""
    return json.dumps([game, turn, str(agent)], separators=(",", ":"))


def member_run(team: str, member: Any) -> str:
    return f"{team}-" + re.sub(r"[^\w-]", "-", str(member))
