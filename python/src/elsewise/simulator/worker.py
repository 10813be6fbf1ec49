"""Answers the command's requests: open an environment, load an agent, play a batch of rollouts."""

import contextlib
from typing import Any

from ..errors import cause_of
from ..spaces import plain
from .channel import Channel, Message
from .forks import Forks
from .network import Network
from .restore import Replay, Restorer, fastest
from .rollout import Player
from .states import can_show
from .stepper import Episode, Stepper

_MOST_NETWORKS = 8


class Worker:
    def __init__(self, channel: Channel, request: Message) -> None:
        self._player = Player(Stepper(make(request), channel.pulse), channel, request["choices"], {})
        self._replay = Replay(self._player)
        self._restorer: Restorer | None = None

    def open(self, _: Message) -> Message:
        stepper = self._player.stepper
        stepper.begin({"seed": 0})
        return {
            "observation_shapes": [leaf.shape for leaf in stepper.leaves()],
            "action_space": _without_bounds(plain(stepper.action_layout.space)),
            "settable": can_show(stepper),
        }

    def load(self, request: Message) -> Message:
        networks = self._player.networks
        networks[request["agent"]] = Network(request["onnx"].tobytes(), self._player.choices)
        if len(networks) > _MOST_NETWORKS:
            del networks[next(iter(networks))]
        if isinstance(self._restorer, Forks):
            # A process that was forked earlier does not have it.
            self._restorer.forget()
        return {"loaded": list(networks)}

    def play(self, request: Message) -> Message:
        actions = request["actions"].reshape(-1, self._player.stepper.action_size)
        episode = Episode(request["episode"], request["start"], actions)
        results = [self._restorer_for(episode, job).play(episode, job) for job in request["jobs"]]
        return {"results": results, "restore": (self._restorer or self._replay).name}

    def close(self) -> None:
        (self._restorer or self._replay).forget()
        self._player.stepper.env.close()

    def _restorer_for(self, episode: Episode, job: Message) -> Restorer:
        if job["plain"] or (self._restorer is None and job["time"] == 0):
            return self._replay
        self._restorer = self._restorer or fastest(self._player, episode, job["time"])
        return self._restorer


def make(request: Message) -> Any:
    import gymnasium

    return gymnasium.make(request["env"], disable_env_checker=True, **request["options"])


def _without_bounds(space: Any) -> Any:
    """JSON has no infinity."""
    if isinstance(space, dict):
        return {key: _without_bounds(inner) for key, inner in space.items() if key not in ("low", "high")}
    return [_without_bounds(inner) for inner in space] if isinstance(space, list) else space


def serve(channel: Channel) -> None:
    worker = None
    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            request = channel.receive()
            try:
                worker = worker or Worker(channel, request)
                reply = getattr(worker, request["type"])(request) | {"type": "result"}
            except Exception as error:
                reply = {"type": "error", "message": cause_of(error)}
            channel.send(reply)
    if worker:
        worker.close()
