"""Restores by native state: the attributes of the environment and of each wrapper, and MuJoCo's data.

`deepcopy` of the environment itself would not do. For MuJoCo, Box2D and Atari it silently makes a fresh one.
"""

import copy
import random
from typing import Any

import numpy as np

from .channel import Message
from .points import Points
from .rollout import Player
from .stepper import Episode

_MOST_POINTS = 128
_STRIDE = 16
"""A search goes back step by step, so a point is also kept this little before each that is asked for."""

_UNCHANGING = {"spec", "_saved_kwargs", "_cached_spec", "metadata", "_metadata", "_ezpickle_args", "_ezpickle_kwargs"}
_UNCHANGING |= {"action_space", "observation_space", "_action_space", "_observation_space"}
_MUJOCO = {"model", "data", "mujoco_renderer"}


class Copies:
    name = "state"

    def __init__(self, player: Player) -> None:
        self._player, self._stepper = player, player.stepper
        self._points: Points[Any] = Points(_MOST_POINTS)
        self._layers = [self._stepper.env]
        while self._layers[-1] is not self._stepper.env.unwrapped:
            self._layers.append(self._layers[-1].env)
        self._body = self._layers[-1] if set(vars(self._layers[-1])) >= _MUJOCO else None
        self._shared = _UNCHANGING | (_MUJOCO if self._body else set())

    def play(self, episode: Episode, job: Message) -> Message:
        time, stepper = job["time"], self._stepper
        nearest = self._points.nearest(episode.number, time)
        # A reset may change what is not copied, such as the masses in MuJoCo's model.
        if nearest is None or stepper.start != episode.start:
            stepper.begin(episode.start)
        if nearest is not None:
            self._restore(nearest[1])
        at = nearest[0] if nearest else -1
        for stop in (time - time % _STRIDE, time):
            if stop > at:
                stepper.replay(episode.actions[max(at, 0) : stop])
                self._points.keep(episode.number, stop, self._save())
                at = stop
        return self._player.play(job)

    def forget(self) -> None:
        self._points.clear()

    def _save(self) -> Any:
        layers = [{key: value for key, value in vars(one).items() if key not in self._shared} for one in self._layers]
        state = self._copy((layers, self._stepper.observation, self._stepper.info))
        return state, self._body and copy.copy(self._body.data), random.getstate(), np.random.get_state()

    def _restore(self, point: Any) -> None:
        state, data, python_generator, numpy_generator = point
        layers, self._stepper.observation, self._stepper.info = self._copy(state)
        for layer, attributes in zip(self._layers, layers, strict=True):
            for key in vars(layer).keys() - attributes.keys() - self._shared:
                delattr(layer, key)
            vars(layer).update(attributes)
        if self._body:
            import mujoco

            # Its whole data, because the next reward may read positions that the last step left behind.
            mujoco.mj_copyData(self._body.data, self._body.model, data)
        random.setstate(python_generator)
        np.random.set_state(numpy_generator)

    def _copy(self, state: Any) -> Any:
        """References to the layers, and to what they share, stay references."""
        shared = [value for layer in self._layers for key, value in vars(layer).items() if key in self._shared]
        return copy.deepcopy(state, {id(thing): thing for thing in (*self._layers, *shared)})
