"""Answers the command's requests: open an environment, load an agent, play a batch of rollouts."""

import contextlib
import math
from typing import Any

from ..errors import cause_of
from ..spaces import plain
from .channel import Channel, Message
from .forks import Forks
from .making import environment_of
from .network import Network
from .restore import Replay, Restorer, fastest
from .rollout import Player
from .starts import Resetter
from .states import can_show
from .stepper import Episode, Stepper

_MOST_NETWORKS = 8


class Worker:
    def __init__(self, channel: Channel, request: Message) -> None:
        env = _seat_of(request, channel) if "agent" in request else environment_of(request)
        reset = env.begin if "agent" in request else Resetter(env, channel.pulse).reset
        self._player = Player(Stepper(env, channel.pulse, reset), channel, {})
        self._replay = Replay(self._player)
        # The faster ways are tried out with arbitrary actions, which a game with rules may refuse.
        self._restorer: Restorer | None = self._replay if "agent" in request else None

    def open(self, _: Message) -> Message:
        stepper = self._player.stepper
        stepper.begin({"seed": 0})
        return {
            "shapes": [leaf.shape for leaf in stepper.leaves()],
            "action_space": _finite(plain(stepper.action_layout.space)),
            "settable": can_show(stepper),
        }

    def load(self, request: Message) -> Message:
        networks = self._player.networks
        # Without ONNX Runtime, or with a file that is not plain, the command's own agent is asked.
        with contextlib.suppress(Exception):
            networks[request["agent"]] = Network(request["onnx"].tobytes())
        if len(networks) > _MOST_NETWORKS:
            del networks[next(iter(networks))]
        if isinstance(self._restorer, Forks):
            # A process that was forked earlier does not have it.
            self._restorer.forget()
        return {"held": list(networks)}

    def play(self, request: Message) -> Message:
        actions = request["actions"].reshape(-1, self._player.stepper.action_size)
        episode = Episode(request["episode"], request["start"], actions)
        jobs = [job | {"choices": request["choices"], "masked": request["masked"]} for job in request["jobs"]]
        results = [self._restorer_for(episode, job).play(episode, job) for job in jobs]
        return {"results": results, "restore": (self._restorer or self._replay).name}

    def close(self) -> None:
        (self._restorer or self._replay).forget()
        self._player.stepper.env.close()

    def _restorer_for(self, episode: Episode, job: Message) -> Restorer:
        if job["plain"] or (self._restorer is None and job["time"] == 0):
            return self._replay
        self._restorer = self._restorer or fastest(self._player, episode, job["time"])
        return self._restorer


def _seat_of(request: Message, channel: Channel) -> Any:
    # Here, so that a missing Gymnasium is an answer to the request and not a crash.
    from .seat import seat_of

    return seat_of(request, channel)


def _finite(space: Any) -> Any:
    """JSON has no infinity, so an open bound is None."""
    if isinstance(space, dict):
        return {key: _finite(inner) for key, inner in space.items()}
    if isinstance(space, list):
        return [_finite(inner) for inner in space]
    return None if space in (math.inf, -math.inf) else space


def serve(channel: Channel) -> None:
    worker = None
    recipe: Message = {}
    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            request = channel.receive()
            if request["type"] == "recipe":
                # From the user's own process, which started this one, ahead of anything that it passes along.
                recipe = recipe or {"recipe": request["pickle"].tobytes()}
                continue
            try:
                worker = worker or Worker(channel, request | {"recipe": None} | recipe)
                reply = getattr(worker, request["type"])(request) | {"type": "result"}
            except Exception as error:
                reply = {"type": "error", "message": cause_of(error)}
            channel.send(reply)
    if worker:
        worker.close()
