"""Episodes of a frozen agent, each reset with a seed of its own so that a simulator can replay it."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from ..spaces import Layout, dtype_of, parts, shape_of, trust_arrays
from ..steps import Steps, join
from .choosing import Chooser
from .players import Player

_USUAL_STEPS = 20_000
_FEWEST_STEPS = 1_000
_USUAL_BYTES = 400 << 20
_BATCH_STEPS = 512
_BATCH_BYTES = 4 << 20


class Rollout:
    """Ends after `steps` steps or `episodes` episodes, whichever is first. Episode i has the seed `seed + i`."""

    def __init__(self, player: Player, steps: int | None, episodes: int | None, seed: int, sample: bool) -> None:
        self._player, self._seed = player, seed
        space = player.spec["observation_space"]
        self._layout = Layout(space)
        trust_arrays(space, self._layout.split(player.env.reset(seed=seed)[0], 1))
        self._choose = Chooser(player.spec["action_space"], np.random.default_rng(seed) if sample else None)
        size = sum(math.prod(shape_of(leaf)) * np.dtype(dtype_of(leaf)).itemsize for _, leaf in parts(space))
        usual = min(_USUAL_STEPS, max(_FEWEST_STEPS, _USUAL_BYTES // size))
        self._most_steps = steps or (math.inf if episodes else usual)
        self._most_episodes = episodes or math.inf
        self._batch = min(_BATCH_STEPS, max(1, _BATCH_BYTES // size))
        self.steps = 0
        self.returns: list[float] = []
        self.stopping = False

    @property
    def share(self) -> float:
        return max(self.steps / self._most_steps, len(self.returns) / self._most_episodes)

    def batches(self) -> Iterator[Steps]:
        rows = self._rows()
        while batch := list(itertools.islice(rows, self._batch)):
            yield join(batch)

    def _rows(self) -> Iterator[Steps]:
        while self.share < 1 and not self.stopping:
            yield from self._episode(len(self.returns))

    def _episode(self, number: int) -> Iterator[Steps]:
        player, env, total = self._player, self._player.env, 0.0
        episodes, seeds, policies = np.array([number]), np.array([self._seed + number], float), np.zeros(1, np.uint32)
        observation = self._layout.split(env.reset(seed=self._seed + number)[0], 1)
        for time in itertools.count():
            mask = np.array(env.get_wrapper_attr("action_masks")(), bool).reshape(1, -1) if player.masked else None
            outputs = player.ask(observation, mask, time == 0) | ({} if mask is None else {"mask": mask})
            action, flat = self._choose(outputs)
            seen, reward, terminated, truncated, _ = env.step(action)
            following, ended = self._layout.split(seen, 1), terminated or truncated
            self.steps, total = self.steps + 1, total + float(reward)
            if ended:
                self.returns.append(total)
            columns = np.array([reward], float), np.array([terminated], bool), np.array([truncated], bool)
            finals = {0: following} if ended else {}
            yield Steps(
                observation, flat, *columns, episodes, np.array([time]), finals, outputs, policies=policies, seeds=seeds
            )
            if ended or self.share >= 1 or self.stopping:
                return
            observation = following
