"""Agents that have finished training: to send to the server, or to label a dataset."""

import importlib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .agents.agent import Agent, WitnessFunction, agent_of, memory_of
from .errors import ElsewiseError, cause_of
from .onnx_file import read_onnx
from .spaces import Layout


def onnx_message(
    layout: Layout,
    model: Any,
    witness: WitnessFunction | None = None,
    *,
    map: Mapping[str, str] | None = None,
    other_policy: bool = False,
    **more: Any,
) -> dict[str, Any]:
    """The agent as the server takes one. The arguments are those of `add_witness`."""
    weights: dict[str, bytes] = {}
    if isinstance(model, str | os.PathLike):
        is_zip = Path(model).suffix.lower() == ".zip"
        if unknown := ["witness"] if witness else [name for name in more if not (is_zip and name == "normalize")]:
            raise ElsewiseError(f'there is no option "{unknown[0]}" for a file')
        onnx, weights = (exported_zip(layout, Path(model), **more), {}) if is_zip else read_onnx(model)
    else:
        onnx = _exported(layout, model, witness, more)
    return {"onnx": onnx, "weights": weights, "map": dict(map or {}), "other_policy": bool(other_policy)}


def exported_zip(layout: Layout, path: Path, normalize: Any = None) -> bytes:
    """A Stable-Baselines3 zip as ONNX, for observations as `layout` has them."""
    try:
        from .sb3.files import load
    except ImportError as error:
        raise lacking_sb3(path, error) from None
    saved = load(path, normalize)
    return _exported(layout, saved.policy, None, {"normalize": saved.normalize})


def lacking_sb3(model: object, error: ImportError) -> ElsewiseError:
    return ElsewiseError(f"{model} needs Stable-Baselines3: pip install stable-baselines3 onnx ({error})")


def framework_of(model: Any) -> str | None:
    """The name of the adapter that knows this model."""
    packages = {base.__module__.partition(".")[0] for base in type(model).__mro__}
    adapters = {"stable_baselines3": "sb3", "ray": "rllib", "tensordict": "torchrl"}
    return next((adapter for package, adapter in adapters.items() if package in packages), None)


def saved_agent(layout: Layout, model: Any, witness: WitnessFunction | None, more: dict[str, Any]) -> Agent | None:
    if not witness and (adapter := framework_of(model)):
        return importlib.import_module(f".{adapter}", __package__).saved_agent(layout, model, **more)  # type: ignore[no-any-return]
    if unknown := [name for name in more if name != "memory"]:
        raise ElsewiseError(f'there is no option "{unknown[0]}" for a {type(model).__name__}')
    return agent_of(layout, model, witness, more.get("memory", 0))


def followed_policy(layout: Layout, model: Any) -> tuple[Any, WitnessFunction, int]:
    """A framework's model as a module that shares its weights, a witness, and the size of its memory.

    Raises if it does not fit the layout.
    """
    if framework_of(model) != "sb3":
        raise ElsewiseError(
            f"a {type(model).__name__} cannot be watched through its environment: use elsewise.{framework_of(model)} "
            "while it trains, or elsewise.inspect(model, env) afterwards"
        )
    agent: Any = saved_agent(layout, model, None, {})
    return agent.module, _ask_by_leaf, memory_of(agent)


def _ask_by_leaf(policy: Any, observations: Any, *state: Any) -> Any:
    outputs = policy(*(observations.values() if isinstance(observations, dict) else [observations]), *state)
    return {"state" if name == "state_out" else name: output for name, output in outputs.items()}


def _exported(layout: Layout, model: Any, witness: WitnessFunction | None, more: dict[str, Any]) -> bytes:
    agent = saved_agent(layout, model, witness, more)
    try:
        onnx = agent and agent.frozen().onnx(layout.example(), check=True)
    except Exception as error:
        raise ElsewiseError(f"the model does not export to ONNX for this run: {cause_of(error)}") from error
    if not onnx:
        raise ElsewiseError(f"only torch models and ONNX files can be stored in a run, not a {type(model).__name__}")
    return onnx
