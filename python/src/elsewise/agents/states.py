"""Labels the steps of an agent with a memory, by carrying its state through each episode."""

from collections.abc import Callable

import numpy as np

from ..arrays import Array, Leaves
from ..steps import SKIPPED, Episodes, Steps
from .agent import Outputs


class EpisodeStates:
    """It takes a call for each step, as acting does. So it may follow only some episodes, but each of them whole."""

    def __init__(self, size: int) -> None:
        self._zeros = np.zeros(size, np.float32)
        self._open: dict[int, tuple[int, Array]] = {}
        """For each episode that is being followed: its next time, and the state then."""
        self._newest = SKIPPED

    def label(self, step: Callable[[Leaves], Outputs], steps: Steps, may_begin: bool) -> Outputs:
        """`step` takes the state after the observations' leaves. Rows that it is not asked about get NaN."""
        episodes, times = steps.episodes.tolist(), steps.times.tolist()
        newest = self._newest
        waves: list[list[int]] = []
        depths: dict[int, int] = {}
        for row, (episode, time) in enumerate(zip(episodes, times, strict=True)):
            if time == 0 and episode > newest and may_begin:
                self._open[episode], self._newest = (0, self._zeros), max(self._newest, episode)
            depth = depths.get(episode, 0)
            if episode in self._open and self._open[episode][0] + depth == time:
                if depth == len(waves):
                    waves.append([])
                waves[depth].append(row)
                depths[episode] = depth + 1

        outputs: Outputs = {}
        for rows in waves:
            states = np.stack([self._open[episodes[row]][1] for row in rows])
            told = step([*(leaf[rows] for leaf in steps.observations), states])
            for row, state in zip(rows, told.pop("state"), strict=True):
                self._open[episodes[row]] = times[row] + 1, state.astype(np.float32)
            for name, columns in told.items():
                if name not in outputs:
                    outputs[name] = np.full((len(steps), columns.shape[1]), 1 if name == "mask" else np.nan, np.float32)
                outputs[name][rows] = columns
        for row in np.flatnonzero(np.logical_or(steps.terminations, steps.truncations)).tolist():
            self._open.pop(episodes[row], None)
        # A forced reset abandons episodes without a word.
        for episode in list(self._open)[: -Episodes.MOST_OPEN]:
            del self._open[episode]
        return outputs
