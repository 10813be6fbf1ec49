"""An agent together with the environment that it plays, from whatever the user has: files, models, ids or objects."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

from ..agents.agent import Agent, Outputs, Recurrent, WitnessFunction, memory_of
from ..arrays import Array, Leaves
from ..environments import fit, make
from ..environments.layers import holder_of
from ..errors import ElsewiseError
from ..options import Options
from ..recorder import env_id_of
from ..saved import framework_of, lacking_sb3, saved_agent
from ..spaces import Layout
from ..spec import Spec, spec_of
from .onnx import OnnxProcess
from .remembering import Remembering

Command = Callable[[], list[str]]


@dataclass
class Player:
    env: Any
    spec: Spec
    ask: Callable[[Leaves, Array | None, bool], Outputs]
    """For one observation, its legal actions, and whether it starts an episode."""
    agent: Agent | None = None
    """Absent for an ONNX file."""
    onnx: bytes | None = None
    masked: bool = False
    """It obeys the environment's `action_masks`."""
    opened: list[Any] = field(default_factory=list)
    """What was made for it, and is closed with it."""

    def close(self) -> None:
        for each in self.opened:
            each.close()


def player_of(
    model: Any, env: Any, witness: WitnessFunction | None, options: Options, more: dict[str, Any], command: Command
) -> Player:
    """`more` is as for `add_witness`. `command` gives the `elsewise` command, which runs ONNX files."""
    opened: list[Any] = []
    env_id: str | None
    try:
        if isinstance(env, str):
            env_id = env.rpartition(":")[2]
            opened.append(env := make(env))
        else:
            env, more = _single(env, more)
            env_id = env_id_of(env)
        if _is_path(model) and Path(model).suffix.lower() == ".onnx":
            opened.append(process := OnnxProcess(command()))
            player = _of_onnx(process, Path(model), env, options, more)
        elif _is_path(model) or (witness is None and framework_of(model) == "sb3"):
            player = _of_sb3(model, env, options, more)
        else:
            player = _of_any(model, witness, fit(env), options, more)
    except BaseException:
        for each in opened:
            each.close()
        raise
    player.spec["env_id"], player.opened = env_id, opened
    return player


def _is_path(model: Any) -> bool:
    return isinstance(model, str | os.PathLike)


def _spec(env: Any, options: Options, **more: Any) -> Spec:
    return spec_of(env.observation_space, env.action_space, options, env, **more)


def _of_onnx(process: OnnxProcess, path: Path, env: Any, options: Options, more: dict[str, Any]) -> Player:
    if unknown := set(more) - {"map"}:
        raise ElsewiseError(f'there is no option "{unknown.pop()}" for an ONNX file')
    env = fit(env, process.load(path))
    spec = _spec(env, options)
    ready = process.prepare(spec, more.get("map"))
    if ready["recurrent"]:
        spec["policy_kind"] = "recurrent"
    return Player(env, spec, process.ask, onnx=ready["onnx"], masked=holder_of(env, "action_masks") is not None)


def _of_sb3(model: Any, env: Any, options: Options, more: dict[str, Any]) -> Player:
    try:
        from ..sb3.files import load, missing_statistics
        from ..sb3.normalised import is_foreign_to, last_observations
    except ImportError as error:
        raise lacking_sb3(model, error) from None
    name = model if _is_path(model) else "this model"
    if _is_path(model):
        model, normalize, gamma, last = load(Path(model), more.get("normalize"))
        more = more | {"normalize": normalize}
    else:
        # One that still has its environment knows for itself whether that normalises.
        gamma, last = getattr(model, "gamma", None), None if vars(model).get("env") else last_observations(vars(model))
    policy = getattr(model, "policy", model)
    env = fit(env, policy.observation_space.shape)
    if policy.action_space.shape != env.action_space.shape or _choices(policy.action_space) != _choices(
        env.action_space
    ):
        raise ElsewiseError(f"the model acts in {policy.action_space}, but the environment in {env.action_space}")
    if _choices(policy.observation_space) != _choices(env.observation_space):
        raise ElsewiseError(
            f"the model observes {policy.observation_space}, but the environment {env.observation_space}"
        )
    if last and more.get("normalize") is None and is_foreign_to(env, last):
        raise missing_statistics(name)
    player = _of_any(model, None, env, options, more)
    player.spec["gamma"] = gamma and float(gamma)
    player.masked = any(base.__name__.startswith("Maskable") for base in type(policy).__mro__)
    if player.masked and holder_of(env, "action_masks") is None:
        raise ElsewiseError("the model was trained with action masks, but the environment has no action_masks method")
    return player


def _choices(space: Any) -> Any:
    return getattr(space, "n", None) if space.shape == () else None


def _of_any(model: Any, witness: WitnessFunction | None, env: Any, options: Options, more: dict[str, Any]) -> Player:
    if witness is None and framework_of(model) == "rllib" and hasattr(model, "learner_group"):
        from ..rllib.connectors import pieces_of, pipeline_of, recorded_kind

        if recorded_kind(model) == "stored" and pieces_of(pipeline_of(model)):
            raise ElsewiseError("the algorithm's own connectors alter observations: record it with ElsewiseCallback")
    spec = _spec(env, options)
    agent = saved_agent(Layout(spec["observation_space"]), model, witness, more)
    if agent is None:
        raise ElsewiseError("there is no agent to play: give a model, or a witness")
    if not memory_of(agent):
        return Player(env, spec, lambda observation, *_: agent(observation), agent)
    spec["policy_kind"] = "recurrent"
    return Player(env, spec, Remembering(cast(Recurrent, agent)).ask, agent)


def _single(env: Any, more: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """The Gymnasium environment inside a framework's, and the options that stand for what lay around it."""
    libraries = {base.__module__.partition(".")[0] for base in type(env).__mro__}
    given = env
    if "stable_baselines3" in libraries and hasattr(type(env), "step_wait"):
        from ..sb3.files import inside_vector

        env, normalize = inside_vector(env)
        more = {"normalize": normalize, **more} if normalize else more
    elif "torchrl" in libraries:
        from ..torchrl.envs import gymnasium_env_in

        env, more = gymnasium_env_in(env), {"env": env, **more}
    if not hasattr(env, "get_wrapper_attr") or hasattr(env, "single_observation_space"):
        raise ElsewiseError(f"expected one Gymnasium environment or its id, but got a {type(given).__name__}")
    return env, more
