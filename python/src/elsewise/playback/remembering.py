"""Plays an agent with a memory through one episode after another, each from a state of zeros."""

import numpy as np

from ..agents.agent import Outputs, Recurrent
from ..arrays import Array, Leaves


class Remembering:
    def __init__(self, agent: Recurrent) -> None:
        self._agent = agent
        self._state = self._start = np.zeros((1, agent.size), np.float32)

    def ask(self, observation: Leaves, mask: Array | None, first: bool) -> Outputs:
        outputs = self._agent.step([*observation, self._start if first else self._state])
        self._state = outputs.pop("state")
        return outputs
