"""Stores an agent that has finished training as the witness of a run."""

import uuid
from collections.abc import Mapping
from typing import Any

from .agents.agent import WitnessFunction
from .client import connect
from .saved import onnx_message


def add_witness(
    run: str,
    model: Any,
    witness: WitnessFunction | None = None,
    *,
    other_policy: bool = False,
    map: Mapping[str, str] | None = None,
    url: str | None = None,
    token: str | None = None,
    **more: Any,
) -> int:
    """Stores a policy in the run, so that counterfactuals are checked against it, and returns its version.

    `model` is the path of an ONNX file, a Stable-Baselines3 model or zip (with `normalize=` for its VecNormalize), an
    RLlib Algorithm (with `module=` if it has several), a TorchRL policy (with `critic=`), or a torch module with
    Recorder's `witness` and `memory`.

    It is refused if it is random, or if it plainly disagrees with the run's newest steps and `other_policy` is false.
    `map` gives the roles of a file's inputs and outputs, by name, where they stay ambiguous.
    """
    with connect(run, url=url, token=token) as target:
        given = onnx_message(target.layout, model, witness, map=map, other_policy=other_policy, **more)
        checked = target.server.request({"type": "check", "run": run, **given})
        opened = target.server.request({"type": "open", "run": run, "producer": uuid.uuid4().hex})
        # Above every version in the steps too, so that none of them is taken for this policy's work.
        version = 0 if opened.get("policy") is None else opened["policy"] + 1
        try:
            stored = target.server.request({"type": "policy", "version": version, "onnx": checked["onnx"]})
        finally:
            target.server.request({"type": "finish"})
    return int(stored["version"])
