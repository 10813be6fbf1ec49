"""Restores by fork, which copies everything. A kept point is a process that waits, and forks once for each rollout."""

import contextlib
import math
import os
import random
import time
import warnings
from collections.abc import Callable
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from multiprocessing.reduction import recv_handle, send_handle
from typing import Any, NoReturn

from ..errors import ElsewiseError, cause_of
from .channel import Message
from .points import Points
from .rollout import Player
from .stepper import Episode

_MOST_POINTS = 32
_PROBE_SECONDS = 5
"""A library whose threads did not survive the fork may wait for them for ever."""


class Forks:
    name = "fork"

    def __init__(self, player: Player, replay: Callable[[Episode, Message], Message]) -> None:
        self._player, self._stepper, self._replay = player, player.stepper, replay
        self._points: Points[Connection] = Points(_MOST_POINTS, Connection.close)
        self._fork_seconds = math.inf

    def play(self, episode: Episode, job: Message) -> Message:
        stepper, wanted = self._stepper, job["time"]
        if "probe" not in job and stepper.reset_seconds + wanted * stepper.step_seconds < self._fork_seconds:
            return self._replay(episode, job)
        # Points lie about as many steps apart as a fork costs.
        stride = 1 if "probe" in job else math.ceil(self._fork_seconds / max(stepper.step_seconds, 1e-6) / 4)
        at, point = self._point_before(episode, wanted - wanted % stride, wanted)
        with self._branch(point) as branch:
            result, seconds = _call(branch, episode.actions[at:wanted], job)
        if "probe" in job:
            # A copy pays as much again to fill its page tables and to tear them down.
            self._fork_seconds = min(self._fork_seconds, 2 * seconds)
        return result  # type: ignore[no-any-return]

    def forget(self) -> None:
        self._points.clear()

    def _point_before(self, episode: Episode, earliest: int, latest: int) -> tuple[int, Connection]:
        nearest = self._points.nearest(episode.number, latest)
        if nearest and nearest[0] >= earliest:
            return nearest
        if nearest:
            point = self._branch(nearest[1])
        else:
            self._stepper.begin(episode.start)
            point, theirs = Pipe()
            if _fork() == 0:
                point.close()
                self._points.clear()
                self._serve(theirs)
            theirs.close()
        _call(point, episode.actions[nearest[0] if nearest else 0 : earliest], None)
        self._points.keep(episode.number, earliest, point)
        return earliest, point

    def _branch(self, point: Connection) -> Connection:
        ours, theirs = Pipe()
        with theirs:
            send_handle(point, theirs.fileno(), 0)
        return ours

    def _serve(self, connection: Connection) -> NoReturn:
        """Replays some actions. Then plays a job and ends or, without one, waits as a point until it is dropped."""
        try:
            while self._work(connection):
                while True:
                    branch = Connection(recv_handle(connection))
                    if _fork() == 0:
                        break
                    branch.close()
                connection.close()
                connection = branch
        finally:
            os._exit(0)

    def _work(self, connection: Connection) -> bool:
        actions, job = connection.recv()
        try:
            self._stepper.replay(actions)
            connection.send((job and self._player.play(job), time.process_time()))
        except Exception as error:
            connection.send(ElsewiseError(cause_of(error)))
            return False
        return job is None


def _call(connection: Connection, actions: Any, job: Message | None) -> Any:
    connection.send((actions, job))
    try:
        if job and "probe" in job and not connection.poll(_PROBE_SECONDS):
            raise TimeoutError
        reply = connection.recv()
    except (EOFError, ConnectionError):
        raise ElsewiseError("it crashed in a forked copy") from None
    if isinstance(reply, Exception):
        raise reply
    return reply


def _fork() -> int:
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    # Python seeds its global generator anew in a child.
    generator = random.getstate()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        child = os.fork()
    if child == 0:
        random.setstate(generator)
    return child
