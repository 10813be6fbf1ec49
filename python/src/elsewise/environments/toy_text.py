"""Gymnasium's toy text environments, whose states are numbers."""

from typing import Any

from .vocabulary import Feature, Names

_STANDS = ("red", "green", "yellow", "blue")


def blackjack(env: Any) -> Names:
    features = [
        "sum of the hand",
        {"name": "dealer card", "labels": {1: "an ace"}},
        {"name": "usable ace", "labels": ["absent", "held"]},
    ]
    return Names(features, ["stick", "hit"])


def frozen_lake(env: Any) -> Names:
    return Names([_position(env.nrow, env.ncol)], ["left", "down", "right", "up"])


def cliff_walking(env: Any) -> Names:
    return Names([_position(*env.shape)], ["up", "right", "down", "left"])


def taxi(env: Any) -> Names:
    def label(state: int) -> str:
        row, column, passenger, destination = env.decode(state)
        waiting = f"at {_STANDS[passenger]}" if passenger < len(_STANDS) else "aboard"
        return f"at row {row}, column {column} (passenger {waiting}, bound for {_STANDS[destination]})"

    labels = [label(state) for state in range(env.observation_space.n)]
    return Names([{"name": "taxi", "labels": labels}], ["south", "north", "east", "west", "pick up", "drop off"])


def _position(rows: int, columns: int) -> Feature:
    labels = [f"row {row}, column {column}" for row in range(rows) for column in range(columns)]
    return {"name": "position", "labels": labels}
