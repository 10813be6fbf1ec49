"""Going back to a recorded step. Seed and replay is the reference, and each faster way is checked against it."""

from functools import partial
from typing import Any, Protocol

import numpy as np

from .channel import Message
from .copies import Copies
from .forks import Forks
from .rollout import Player
from .stepper import Episode

_PROBE_STEPS = 12


class Restorer(Protocol):
    name: str

    def play(self, episode: Episode, job: Message) -> Message:
        """Plays the job from the step `job["time"]` of the episode."""

    def forget(self) -> None:
        """Drops every kept point."""


class Replay:
    name = "replay"

    def __init__(self, player: Player) -> None:
        self._player = player

    def play(self, episode: Episode, job: Message) -> Message:
        self._player.stepper.begin(episode.start)
        self._player.stepper.replay(episode.actions[: job["time"]])
        return self._player.play(job)

    def forget(self) -> None:
        pass


def fastest(player: Player, episode: Episode, time: int) -> Restorer:
    """The first way that goes on from `time` exactly as replay does, also after the environment was used otherwise."""
    replay = Replay(player)
    probes = [_probe(episode, time, seed) for seed in range(2)]
    expected = [replay.play(episode, probe) for probe in probes]
    for make in (Copies, partial(Forks, replay=replay.play)):
        restorer: Restorer = replay
        try:
            restorer = make(player)
            if all(_same(restorer.play(episode, probes[i]), expected[i]) for i in (0, 1, 0)):
                return restorer
        except Exception:
            # Most environments with native parts cannot be copied, and some cannot be forked.
            pass
        restorer.forget()
    return replay


def _probe(episode: Episode, time: int, seed: int) -> Message:
    """Recorded actions in another order: they are in the action space, and lead somewhere new."""
    actions = episode.actions[np.random.default_rng(seed).integers(len(episode.actions), size=_PROBE_STEPS)]
    return {"time": time, "actions": actions, "steps": _PROBE_STEPS, "observe": "all", "masked": False, "probe": True}


def _same(a: Any, b: Any) -> bool:
    pairs = [(a["rewards"], b["rewards"]), *zip(a["observations"], b["observations"], strict=True)]
    return a["truncated"] == b["truncated"] and all(x.tobytes() == y.tobytes() for x, y in pairs)
