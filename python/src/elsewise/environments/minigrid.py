"""MiniGrid, whose image holds three category ids for each cell, indexed by column and then by row."""

import sys
from typing import Any

from .vocabulary import Feature, Names

_ACTIONS = {"left": "turn left", "right": "turn right", "pickup": "pick up"}


def minigrid(env: Any, wrappers: list[str]) -> Names:
    actions = [_ACTIONS.get(action.name, action.name) for action in env.actions][: env.action_space.n]
    features: dict[str, Any] = {"direction": [{"name": "heading", "labels": ["right", "down", "left", "up"]}]}
    # Other wrappers draw the image, or encode it anew.
    if not any(name.startswith(("RGBImg", "OneHot", "Symbolic", "Flat", "ViewSize")) for name in wrappers):
        features["image"] = _layers(env, whole="FullyObsWrapper" in wrappers)
    if "DirectionObsWrapper" in wrappers:
        del features["direction"]
    return Names(features, actions)


def _layers(env: Any, whole: bool) -> list[Feature]:
    ids = sys.modules["minigrid.core.constants"]

    def labels(table: dict[str, int]) -> dict[int, str]:
        return {number: "unseen cell" if name == "unseen" else name for name, number in table.items()}

    # In its own view, the agent stands in the middle of the last row, facing up.
    view = {} if whole else {"playerAt": [env.agent_view_size // 2, env.agent_view_size - 1]}
    state: Feature = {"name": "door state", "labels": labels(ids.STATE_TO_IDX), "words": {"adjective": True}}
    return [
        {"name": "object", "labels": labels(ids.OBJECT_TO_IDX), "words": {"transposed": True, **view}},
        {"name": "colour", "labels": labels(ids.COLOR_TO_IDX), "words": {"adjective": True}},
        # On the whole board, the agent's cell holds its heading here.
        {"name": "door state or heading", "categorical": True} if whole else state,
    ]
