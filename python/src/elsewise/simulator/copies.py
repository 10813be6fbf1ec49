"""Restores by native state: the attributes of the environment and of each wrapper, and its physics engine's state.

`deepcopy` of the environment itself would not do. For MuJoCo, Box2D and Atari it silently makes a fresh one.
"""

import io
import pickle
import random
import types
from collections.abc import Callable
from typing import Any

import numpy as np

from .channel import Message
from .engines import engine_of
from .points import Points
from .rollout import Player
from .stepper import Episode

_MOST_POINTS, _MOST_LANDMARKS = 96, 256
_LANDMARK_STRIDE = 128
"""Landmarks are points along whole episodes. They are kept apart, so that a search's own points push none out."""
_STRIDES = (16, 1)
"""A search goes back in growing strides, so points are also kept at the multiples of these before each step."""

_UNCHANGING = {"spec", "_saved_kwargs", "_cached_spec", "metadata", "_metadata", "_ezpickle_args", "_ezpickle_kwargs"}
_UNCHANGING |= {"action_space", "observation_space", "_action_space", "_observation_space"}


class Copies:
    name = "state"

    def __init__(self, player: Player) -> None:
        self._player, self._stepper = player, player.stepper
        self._points: Points[Any] = Points(_MOST_POINTS)
        self._landmarks: Points[Any] = Points(_MOST_LANDMARKS)
        self._layers = [self._stepper.env]
        while self._layers[-1] is not self._stepper.env.unwrapped:
            self._layers.append(self._layers[-1].env)
        self._engine = engine_of(self._layers[-1])
        self._resets = -1

    def play(self, episode: Episode, job: Message) -> Message:
        time, stepper = job["time"], self._stepper
        at = self._go_towards(episode, time)
        stops = [(stop, self._landmarks) for stop in range(0, time + 1, _LANDMARK_STRIDE)]
        for stop, points in stops + [(time - time % stride, self._points) for stride in _STRIDES]:
            if stop > at:
                stepper.replay(episode.actions[max(at, 0) : stop])
                points.keep(episode.number, stop, self._save())
                at = stop
        result = self._player.play(job)
        # An episode is compared with its recording in stretches, each of which goes on from the last.
        if "observation" not in job and _is_long_replay(result, episode.actions[time:]):
            self._landmarks.keep(episode.number, time + len(result["actions"]), self._save())
        return result

    def forget(self) -> None:
        self._points.clear()
        self._landmarks.clear()

    def _go_towards(self, episode: Episode, time: int) -> int:
        """Returns the time of the point that it restored, or -1 if it could only start the episode."""
        stepper = self._stepper
        # A reset may change what is not copied.
        is_fresh = stepper.start != episode.start and not (self._engine and self._engine.is_whole)
        if is_fresh:
            stepper.begin(episode.start)
        if self._engine and not self._engine.outlasts_reset and self._resets != stepper.resets:
            self.forget()
        found = (points.nearest(episode.number, time) for points in (self._points, self._landmarks))
        nearest = max(filter(None, found), key=lambda point: point[0], default=None)
        if nearest and self._restore(nearest[1]):
            stepper.start = episode.start
            return nearest[0]
        if not is_fresh:
            stepper.begin(episode.start)
        if self._engine and not self._engine.outlasts_reset:
            self.forget()
        self._resets = stepper.resets
        return -1

    def _save(self) -> Any:
        layers = [{key: value for key, value in vars(one).items() if key not in _UNCHANGING} for one in self._layers]
        shared = [value for layer in self._layers for key, value in vars(layer).items() if key in _UNCHANGING]
        shared += [*self._layers, *(self._engine.objects() if self._engine else [])]
        state = _frozen((layers, self._stepper.observation, self._stepper.info), shared)
        return state, self._engine and self._engine.save(), random.getstate(), np.random.get_state()

    def _restore(self, point: Any) -> bool:
        state, native, python_generator, numpy_generator = point
        if self._engine and not self._engine.restore(native):
            return False
        layers, self._stepper.observation, self._stepper.info = state()
        for layer, attributes in zip(self._layers, layers, strict=True):
            for key in vars(layer).keys() - attributes.keys() - _UNCHANGING:
                delattr(layer, key)
            vars(layer).update(attributes)
        random.setstate(python_generator)
        np.random.set_state(numpy_generator)
        return True


def _is_long_replay(result: Message, recorded: Any) -> bool:
    steps = len(result["actions"])
    return _STRIDES[0] < steps < len(recorded) and np.array_equal(result["actions"], recorded[:steps])


def _frozen(state: Any, shared: list[Any]) -> Callable[[], Any]:
    """A function that gives a new copy of the state as it is now. References to what is shared stay references."""
    kept = {id(thing): thing for thing in shared}

    class Pickler(pickle.Pickler):
        def persistent_id(self, thing: Any) -> int | None:
            # A lambda, or a function or class made within another, has no name to be found by.
            if isinstance(thing, types.FunctionType | type) and "<" in thing.__qualname__:
                kept[id(thing)] = thing
            return id(thing) if id(thing) in kept else None

    class Unpickler(pickle.Unpickler):
        persistent_load = staticmethod(kept.__getitem__)

    # Loading a pickle is several times quicker than `deepcopy`, and a point is restored far more often than it is kept.
    Pickler(file := io.BytesIO()).dump(state)
    data = file.getvalue()
    return lambda: Unpickler(io.BytesIO(data)).load()
