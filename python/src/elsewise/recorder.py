"""Records a plain loop over a Gymnasium environment, single or vector."""

import copy
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

import numpy as np

from . import lifetime
from .agents.agent import WitnessFunction, agent_of, checked_outputs
from .arrays import Array, Leaves, rows_of
from .errors import ElsewiseError, Shield
from .identity import identity_of, new_id
from .loop_stream import LoopStream
from .options import Options, checked, disabled, run_name
from .saved import followed_policy, framework_of
from .spaces import Layout, trust_arrays
from .spec import spec_of
from .starts import Starts
from .steps import Lanes, Steps, finals_of
from .stream import Stream
from .teams.views import is_team, is_turn_based

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

Env = TypeVar("Env")
Autoreset = Literal["NextStep", "SameStep", "Disabled"]


class Recorder:
    """Tell it of each `reset` and `step` of the environment. Once it is made, it raises nothing and never blocks.

    `witness(model, observations)` gives the agent's outputs for a batch, as a dict. With it, `step` needs no
    outputs, and counterfactuals are checked against frozen copies of `model`.

    For a recurrent model, `memory` is the size of its state. The witness then takes that too, and returns "state".
    """

    def __init__(
        self,
        env: Any,
        model: Any = None,
        witness: WitnessFunction | None = None,
        *,
        autoreset: Autoreset | None = None,
        recurrent: bool = False,
        memory: int = 0,
        gamma: float | None = None,
        **options: "Unpack[Options]",
    ) -> None:
        self._options = checked(options)
        self._model, self._witness, self._memory = model, witness, memory
        self._closed = disabled()
        self._stream: Stream | None = None
        self._acted_on: Leaves | None = None
        self._shield = Shield()
        self._run, self._id = run_name(self._options, env_id_of(env)), new_id()
        if self._closed:
            return
        if is_team(env):
            raise ElsewiseError("this environment has several agents: record it with elsewise.watch(env, …)")
        vector = hasattr(env, "single_observation_space")
        self._width: int | None = env.num_envs if vector else None
        self._count: int = min(self._width or 1, self._options.get("envs", sys.maxsize))
        self._autoreset = _autoreset_of(env, autoreset) if vector else "Disabled"
        observed, chosen = (getattr(env, f"{'single_' * vector}{name}_space") for name in ("observation", "action"))
        self._spec = spec_of(observed, chosen, self._options, env, env_id=env_id_of(env), gamma=gamma)
        self._layout = Layout(self._spec["observation_space"])
        self._actions = Layout(self._spec["action_space"], "the action")
        self._resting = np.zeros(self._count, bool)
        self._starts = Starts(env)
        if np.isinf(getattr(chosen, "high", 0)).any():
            # ClipAction leaves no bounds, and the simulator may be the environment inside it.
            self._starts.clip = True
        if not memory and framework_of(model) and not witness:
            self._model, self._witness, self._memory = followed_policy(self._layout, model)
        if recurrent or self._memory:
            self._spec["policy_kind"] = "recurrent"

    @property
    def run(self) -> str:
        """The run's name. It is not the one that was asked for if the server has found that to be another agent's."""
        return self._stream.link.run if self._stream else self._run

    @property
    def dropped(self) -> int:
        """How many steps were meant to be recorded, and will not be."""
        return self._stream.link.outbox.dropped if self._stream else 0

    def reset(self, observation: Any, mask: Any = None, *, seed: Any = None, options: Any = None) -> None:
        """Takes what `env.reset` observed. `mask` is its `reset_mask`, and `seed` and `options` its own, if any."""
        given = observation, mask, seed, options
        if not self._closed and not self._shield("a reset was not recorded", self._reset, *given):
            self._acted_on = None

    def step(
        self,
        action: Any,
        observation: Any,
        reward: Any,
        terminated: Any,
        truncated: Any,
        info: Any = None,
        *,
        outcomes: Mapping[str, Any] | None = None,
        caption: Any = None,
        **outputs: Any,
    ) -> None:
        """Takes the action and all that `env.step` returned for it.

        `outputs` (value, logits, probs, q, mean, std, mask), `outcomes` and `caption` describe the observation
        that the agent acted on, not the one that is returned.
        """
        result = action, observation, reward, terminated, truncated, info, outcomes or {}, caption, outputs
        if not self._closed and not self._shield("a step was dropped", self._step, *result) and self._stream:
            self._stream.link.outbox.drop(self._count)
            self._lanes.restart(range(self._count))

    def updating(self, model: Any = None) -> None:
        """Call it just before the agent learns, or with the `model` that replaces the last, as JAX's weights do.

        Weights that change in place are noticed without it, at the cost of a copy of the model for each update.
        """
        if model is not None:
            self._model = model
        if stream := self._own_stream():
            stream.end_version()
            if model is not None and (agent := agent_of(self._layout, model, self._witness, self._memory)):
                stream.replace(agent, model)

    def flush(self) -> None:
        """Sends the steps so far, and the agent as it is now."""
        if stream := self._own_stream():
            stream.pause()

    def close(self) -> None:
        """Happens by itself at exit."""
        if stream := self._own_stream():
            lifetime.close(stream)
        self._closed = True

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        """A copy has no socket. If it is used, it joins the same run as a new producer."""
        return {**vars(self), "_stream": None, "_lanes": None}

    def _own_stream(self) -> Stream | None:
        return self._stream if self._stream and not self._stream.closed else None

    def _open(self, observations: Leaves) -> Stream:
        if self._stream is None or self._stream.inherited:
            trust_arrays(self._spec["observation_space"], observations)
            agent = agent_of(self._layout, self._model, self._witness, self._memory)
            spec, identity = copy.deepcopy(self._spec), identity_of(self._options, self._model, self._id)
            self._stream = LoopStream(self._run, spec, self._options, agent, model=self._model, identity=identity)
            self._lanes = Lanes(self._stream.episodes, self._count)
        return self._stream

    def _rows(self, what: str, value: Any, shape: tuple[int, ...] = ()) -> Array:
        return rows_of(what, value if self._width in (None, self._count) else value[: self._count], self._count, shape)

    def _reset(self, observation: Any, mask: Any, seed: Any, options: Any) -> None:
        lanes = np.arange(self._count) if mask is None else np.flatnonzero(self._rows("mask", mask))
        self._acted_on = self._layout.split(observation, self._count, self._width)
        self._resting[lanes] = False
        self._starts.note(lanes.tolist(), seed, options)
        if self._own_stream():
            self._lanes.restart(lanes)

    def _step(self, *result: Any) -> None:
        action, observation, reward, terminated, truncated, info, outcomes, caption, outputs = result
        acted_on, resting, self._acted_on = self._acted_on, self._resting, None
        self._acted_on = following = self._layout.split(observation, self._count, self._width)
        stream = self._open(following)
        terminations, truncations = self._rows("terminated", terminated) != 0, self._rows("truncated", truncated) != 0
        done = terminations | truncations
        ended = np.flatnonzero(done).tolist()
        if self._autoreset != "SameStep":
            self._resting = done
        actions = self._actions.flat(action, self._count, self._width)
        starts = self._starts.take(actions)
        if self._autoreset != "Disabled":
            self._starts.note(ended if self._autoreset == "SameStep" else resting.nonzero()[0].tolist())
        if acted_on is None or (self._autoreset == "Disabled" and resting.any()):
            raise ElsewiseError("call recorder.reset(observation) after each env.reset()")

        def final(lane: int) -> Leaves | None:
            if self._autoreset != "SameStep":
                return [leaf[lane : lane + 1] for leaf in following]
            found = _final_observation(info, lane)
            return None if found is None else self._layout.split(found, 1)

        texts = [caption] * self._count if caption is None or isinstance(caption, str) else caption[: self._count]
        steps = Steps(
            acted_on,
            actions,
            self._rows("reward", reward),
            terminations,
            truncations,
            *self._lanes.advance(ended, resting if self._autoreset == "NextStep" else None),
            finals=finals_of(ended, final),
            outputs={name: self._rows(name, value, (-1,)) for name, value in checked_outputs(outputs).items()},
            custom={name: self._rows(f'the outcome "{name}"', value, (1,)) for name, value in outcomes.items()},
            captions={lane: text for lane, text in enumerate(texts) if text},
            starts=starts,
        )
        stream.add(steps)


def watch(env: Env, model: Any = None, witness: WitnessFunction | None = None, **options: Any) -> Env:
    """The environment, wrapped so that it records itself. The arguments are those of Recorder, or else TeamRecorder."""
    if is_team(env):
        from .teams.recorder import TeamRecorder
        from .teams.wrappers import RecordedParallelEnv, RecordedTurnBasedEnv

        kind = RecordedTurnBasedEnv if is_turn_based(env) else RecordedParallelEnv
        return cast(Env, kind(env, TeamRecorder(env, model, witness, **options)))
    from .wrappers import recorded

    return cast(Env, recorded(env, Recorder(env, model, witness, **options)))


def env_id_of(env: Any) -> str | None:
    inner = getattr(getattr(env, "unwrapped", env), "envs", [env])[0]
    return getattr(getattr(env, "spec", None) or getattr(inner, "spec", None), "id", None)


def _autoreset_of(env: Any, given: Any) -> str:
    inner = getattr(env, "unwrapped", env)
    declared, within = (getattr(each, "metadata", {}).get("autoreset_mode") for each in (env, inner))
    if declared == within:
        # Gymnasium 1.1 to 1.3 write it into metadata that all environments of a class share, so the last one made wins.
        declared = vars(inner).get("autoreset_mode", declared)
    # Before 1.0, Gymnasium and Gym reset in the same step. 1.0 resets in the next, and neither says so.
    mode = given or declared or ("SameStep" if hasattr(inner, "is_vector_env") else "NextStep")
    name = str(getattr(mode, "value", mode))
    if name not in ("NextStep", "SameStep", "Disabled"):
        raise ElsewiseError(f'autoreset must be "NextStep", "SameStep" or "Disabled", but is {mode!r}')
    return name


def _final_observation(info: Any, lane: int) -> Any:
    for key in ("final_obs", "final_observation"):
        if isinstance(info, Mapping) and key in info:
            return info[key][lane]
        if isinstance(info, list | tuple) and key in info[lane]:
            return info[lane][key]
    return None
