"""A batch of steps as columns, and the numbering and sampling of the episodes that they belong to."""

import math
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .arrays import Array, Leaves

SKIPPED = -1
"""The episode of a row that is not to be recorded."""


@dataclass(slots=True)
class Steps:
    """Nothing changes its arrays once it has them. Those in `outputs` and `custom` have two dimensions."""

    observations: Leaves
    actions: Array
    rewards: Array
    terminations: Array
    truncations: Array
    episodes: Array
    times: Array
    finals: dict[int, Leaves] = field(default_factory=dict)
    outputs: dict[str, Array] = field(default_factory=dict)
    custom: dict[str, Array] = field(default_factory=dict)
    captions: dict[int, str] = field(default_factory=dict)
    policies: Array | None = None
    seeds: Array | None = None
    """The seed that each row's episode was reset with, as doubles, or NaN."""
    starts: dict[int, str] = field(default_factory=dict)
    """For the first row of an episode, how it started, as `Starts` writes it."""
    turns: dict[int, str] = field(default_factory=dict)
    """For each row of a team's run, its place among the team's moves, as `turn_text` writes it."""

    def __len__(self) -> int:
        return len(self.times)

    def take(self, rows: Array) -> "Steps":
        sparse = self.finals or self.captions or self.starts or self.turns
        moved = {row: to for to, row in enumerate(rows.tolist())} if sparse else {}
        return Steps(
            observations=[leaf[rows] for leaf in self.observations],
            **{name: getattr(self, name)[rows] for name in _COLUMNS},
            finals={moved[row]: final for row, final in self.finals.items() if row in moved},
            outputs={name: column[rows] for name, column in self.outputs.items()},
            custom={name: column[rows] for name, column in self.custom.items()},
            captions={moved[row]: text for row, text in self.captions.items() if row in moved},
            policies=None if self.policies is None else self.policies[rows],
            seeds=None if self.seeds is None else self.seeds[rows],
            starts={moved[row]: text for row, text in self.starts.items() if row in moved},
            turns={moved[row]: text for row, text in self.turns.items() if row in moved},
        )


_COLUMNS = ("actions", "rewards", "terminations", "truncations", "episodes", "times")
_SPARSE = ("finals", "captions", "starts", "turns")


def join(batches: list[Steps]) -> Steps:
    if len(batches) == 1:
        return batches[0]
    plain: dict[str, Any] = {name: np.concatenate([getattr(batch, name) for batch in batches]) for name in _COLUMNS}
    joined = Steps(
        observations=[np.concatenate(leaf) for leaf in zip(*(batch.observations for batch in batches), strict=True)],
        **plain,
        outputs=_join_named([batch.outputs for batch in batches], batches),
        custom=_join_named([batch.custom for batch in batches], batches),
    )
    if batches[0].policies is not None:
        joined.policies = np.concatenate([batch.policies for batch in batches])
    if any(batch.seeds is not None for batch in batches):
        seeds = [np.full(len(batch), math.nan) if batch.seeds is None else batch.seeds for batch in batches]
        joined.seeds = np.concatenate(seeds)
    start = 0
    for batch in batches:
        if batch.finals or batch.captions or batch.starts or batch.turns:
            for name in _SPARSE:
                getattr(joined, name).update((start + row, each) for row, each in getattr(batch, name).items())
        start += len(batch.times)
    return joined


def _join_named(named: list[dict[str, Array]], batches: list[Steps]) -> dict[str, Array]:
    """A column that only some batches have is NaN in the others, and every action is legal there."""
    widths = {name: column.shape[1] for columns in named for name, column in columns.items()}
    return {
        name: np.concatenate(
            [
                columns[name] if name in columns else np.full((len(batch), width), _absent(name), np.float32)
                for columns, batch in zip(named, batches, strict=True)
            ]
        )
        for name, width in widths.items()
    }


def _absent(name: str) -> float:
    return 1 if name == "mask" else math.nan


class Episodes:
    """Numbers episodes, and picks an evenly spaced share of them without touching any random generator."""

    MOST_OPEN = 1 << 16

    def __init__(self, share: float) -> None:
        self._share = share
        self._started = 0
        self._open: dict[Hashable, tuple[int, int]] = {}

    def start(self) -> int:
        number = self._started
        self._started += 1
        return number if math.floor(number * self._share) > math.floor((number - 1) * self._share) else SKIPPED

    def extend(self, key: Hashable, count: int, ended: bool) -> tuple[Array, Array]:
        """The episode and time of the next rows of the episode that the framework knows by `key`."""
        number, time = self._open.pop(key) if key in self._open else (self.start(), 0)
        if not ended:
            self._open[key] = number, time + count
        if len(self._open) > self.MOST_OPEN:
            # A forced reset abandons episodes without a word.
            del self._open[next(iter(self._open))]
        return np.full(count, number), np.arange(time, time + count)


class Lanes:
    """The episode that each environment of a vector is in."""

    def __init__(self, episodes: Episodes, count: int) -> None:
        self._episodes = episodes
        self._numbers = np.array([episodes.start() for _ in range(count)])
        self._times, self._ones = np.zeros(count, np.int64), np.ones(count, np.int64)

    def restart(self, lanes: Iterable[int]) -> None:
        # The steps so far share the array.
        self._numbers = self._numbers.copy()
        for lane in lanes:
            if self._times[lane] > 0:
                self._numbers[lane] = self._episodes.start()
                self._times[lane] = 0

    def advance(self, ended: list[int], resting: Array | None = None) -> tuple[Array, Array]:
        """The episode and time of one step of each lane. A resting lane spends the step on its reset."""
        numbers, times = self._numbers, self._times
        self._times = times + self._ones
        if resting is not None:
            numbers = np.where(resting, SKIPPED, numbers)
            self._times[resting] = 0
        if ended:
            self.restart(ended)
        return numbers, times


def finals_of(ended: Iterable[int], final: Callable[[int], Any]) -> dict[int, Leaves]:
    return {lane: leaves for lane in ended if (leaves := final(lane)) is not None}
