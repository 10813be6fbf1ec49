"""Any function with a memory as an agent. It does not export, so the server asks this process, a step at a time."""

import copy
from typing import Any

import numpy as np

from ..arrays import Leaves, rows_of
from ..spaces import Layout
from .agent import FunctionAgent, Outputs, WitnessFunction, outputs_of, with_next_state


class RecurrentFunction(FunctionAgent):
    """`witness(model, observations, state)`, or the same without a model. Called, it starts an episode."""

    remembers, exports = True, False

    def __init__(self, layout: Layout, model: Any, witness: WitnessFunction, size: int) -> None:
        super().__init__(layout, model, witness)
        self.size = size

    def __call__(self, observations: Leaves) -> Outputs:
        outputs = self.step([*observations, np.zeros((len(observations[0]), self.size), np.float32)])
        del outputs["state"]
        return outputs

    def step(self, inputs: Leaves) -> Outputs:
        count, rows = len(inputs[0]), self._rows(len(inputs[0]))
        given = self._ask(self._layout.join(leaf[rows] for leaf in inputs[:-1]), inputs[-1][rows])
        outputs, state = with_next_state(given)
        outputs = outputs_of(outputs, len(rows)) | {"state": rows_of("state", state, len(rows), (self.size,))}
        return {name: output[:count] for name, output in outputs.items()}

    def frozen(self) -> "RecurrentFunction":
        return RecurrentFunction(self._layout, copy.deepcopy(self._model), self._witness, self.size)
