"""A plain ONNX agent, run beside the environment to save a message at each step.

The command checks its actions against those of its own copy of the agent, and asks that one if they differ.
"""

import os
from typing import Any

import numpy as np

from ..arrays import Array, Leaves
from .channel import Message

_ELEMENTS = {"float": "float32", "double": "float64"}


class Network:
    def __init__(self, model: bytes) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # Threads would not survive a fork.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self._inputs = []
        for given in self._session.get_inputs():
            element = given.type.removeprefix("tensor(").removesuffix(")")
            self._inputs.append((given.name, _ELEMENTS.get(element, element), len(given.shape) == 2))
        names = [output.name for output in self._session.get_outputs()]
        self._output = [next(name for name in ("probs", "logits", "mean", "q") if name in names)]

    def __call__(self, leaves: Leaves, mask: Array | None, choices: Message) -> Any:
        """`choices` has `factors` and `starts` for discrete actions, or else `low` and `high`."""
        feeds = {
            name: (leaf.reshape(1, -1) if flat else leaf[None]).astype(element, copy=False)
            for (name, element, flat), leaf in zip(self._inputs, leaves, strict=True)
        }
        scores = self._session.run(self._output, feeds)[0].ravel()
        if "factors" not in choices:
            return np.minimum(np.maximum(scores, choices["low"]), choices["high"])
        if mask is not None:
            scores = np.where(mask, scores, -np.inf)
        if len(choices["factors"]) == 1:
            return (choices["starts"][0] + int(scores.argmax()),)
        action, at = [], 0
        for size, start in zip(choices["factors"], choices["starts"], strict=True):
            action.append(start + int(scores[at : at + size].argmax()))
            at += size
        return np.array(action, np.float64)
