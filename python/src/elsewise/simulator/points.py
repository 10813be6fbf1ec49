"""The points of episodes that are kept to go back to, of which the least recently used go first."""

from collections.abc import Callable
from typing import Generic, TypeVar

Point = TypeVar("Point")


class Points(Generic[Point]):
    def __init__(self, most: int, drop: Callable[[Point], None] = lambda _: None) -> None:
        self._most, self._drop = most, drop
        self._kept: dict[tuple[int, int], Point] = {}

    def nearest(self, episode: int, time: int) -> tuple[int, Point] | None:
        """The latest point at or before that time."""
        key = max((key for key in self._kept if key[0] == episode and key[1] <= time), default=None)
        if key is None:
            return None
        self._kept[key] = self._kept.pop(key)
        return key[1], self._kept[key]

    def keep(self, episode: int, time: int, point: Point) -> None:
        self._kept[episode, time] = point
        if len(self._kept) > self._most:
            self._drop(self._kept.pop(next(iter(self._kept))))

    def clear(self) -> None:
        while self._kept:
            self._drop(self._kept.popitem()[1])
