"""Follows `learn`. Each step only copies a few arrays; the policy is asked about many steps at once."""

import re
import weakref
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.on_policy_algorithm import OnPolicyAlgorithm
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv

from .. import lifetime
from ..agents.agent import outputs_of
from ..agents.torch import TorchAgent
from ..arrays import copy_of
from ..errors import ElsewiseError, Shield, cause_of, say
from ..findings import Entries, Findings
from ..options import Options, checked, disabled, run_name
from ..spaces import trust_arrays
from ..spec import spec_of
from ..starts import Starts
from ..steps import Lanes, Steps, finals_of
from ..stream import Stream
from .memory import recurrent_agent
from .observations import Observations, wrappers_of
from .policy import Policy, is_recurrent

if TYPE_CHECKING:
    from typing_extensions import Unpack


class ElsewiseCallback(BaseCallback):
    """Records a model's training, and supplies its policy as the witness.

    `infos` names keys of the environment's info to record as outcomes. Further calls of `learn` on the same model
    continue its run, with this callback or a new one. `log` also writes drivers and example explanations to the
    model's logger.
    """

    def __init__(self, *, infos: Sequence[str] = (), log: bool = False, **options: "Unpack[Options]") -> None:
        super().__init__()
        self._options = checked(options)
        self._infos = [infos] if isinstance(infos, str) else list(infos)
        self._log = log
        self._findings: Findings | None = None
        self._shield = Shield()
        self._training: _Training | None = None
        self._run = options.get("run")

    @property
    def run(self) -> str | None:
        """The run's name, once training has started."""
        return self._training.stream.link.run if self._training else self._run

    @property
    def dropped(self) -> int:
        return self._training.stream.link.outbox.dropped if self._training else 0

    def close(self) -> None:
        """Finishes the run. Happens by itself at exit, and soon after the model is no longer used."""
        if self._training:
            lifetime.close(self._training.stream)

    def __getstate__(self) -> dict[str, Any]:
        # The next `learn` supplies these again, and they hold environments, modules and loggers.
        return {
            **vars(self),
            "_run": self.run,
            "_training": None,
            "_findings": None,
            "model": None,
            "parent": None,
            "locals": {},
            "globals": {},
        }

    def _on_training_start(self) -> None:
        self._training = self._findings = None
        if not disabled():
            self._shield("this training is not recorded", self._begin)

    def _begin(self) -> None:
        for model, training in list(_trainings.items()):
            if model() is None:
                training.stream.finish()
            if training.stream.closed:
                del _trainings[model]
        earlier = _trainings.get(weakref.ref(self.model))
        names = (None, earlier.stream.link.run, earlier.stream.link.asked_name) if earlier else ()
        stream = earlier.stream if earlier and self._options.get("run") in names else None
        if earlier and not stream:
            earlier.stream.finish()
        self._training = _trainings[weakref.ref(self.model)] = _Training(
            self.model, self._options, earlier if stream else None
        )
        self._findings = Findings(self._training.stream.link) if self._log else None

    def _on_step(self) -> bool:
        training = self._training
        if training and not self._shield("a step was dropped", training.step, self.locals, self._infos):
            training.stream.link.outbox.drop(training.count)
            training.lanes.restart(range(training.count))
        return True

    def _on_rollout_end(self) -> None:
        if not self._training:
            return
        if self._findings:
            self._write(self._findings.take())
        stream = self._training.stream
        if not isinstance(self.model, OnPolicyAlgorithm):
            # An off-policy rollout is often one step, and a pass for each would slow training by a tenth or more.
            if self.model.num_timesteps > getattr(self.model, "learning_starts", 0):
                stream.end_version(sparing=True)
        elif stream.watched and self.model.get_vec_normalize_env():
            # VecNormalize's statistics change the agent between updates too, which has to be found out by asking.
            stream.label()
        else:
            stream.end_version()

    def _on_training_end(self) -> None:
        if self._training:
            self._training.stream.pause(finished=True)
        if self._findings and (entries := self._findings.last()):
            self._write(entries)
            self.logger.dump(self.num_timesteps)

    def _write(self, entries: Entries) -> None:
        # The terminal's table cuts long names short, and fails if two are then the same.
        for name, value in entries.items():
            self.logger.record(name, value, exclude=("stdout", "log"))


class _Training:
    """One call of `learn`. It must not refer to the model, which `_trainings` would then keep alive."""

    def __init__(self, model: Any, options: Options, earlier: "_Training | None") -> None:
        env = model.get_env()
        self.count: int = min(env.num_envs, options.get("envs", env.num_envs))
        self._no_ends = np.zeros(self.count, bool)
        self._normalize = model.get_vec_normalize_env()
        self._observations = observations = Observations(env, model._last_obs)
        self._recurrent = is_recurrent(model.policy)
        try:
            self._policy = Policy(model.policy, observations.keys, [leaf.preparation for leaf in observations.leaves])
        except ElsewiseError as error:
            say(f"steps are recorded without the agent's outputs: {cause_of(error)}")
        as_agent = recurrent_agent if self._recurrent else TorchAgent
        agent = as_agent(self._policy) if hasattr(self, "_policy") else None
        if earlier:
            self.stream: Stream = earlier.stream
            self.stream.label()
            if agent:
                self.stream.replace(agent)
        else:
            self.stream = Stream(*self._describe(model, options), options, agent, model=model.policy)
        carries_on = earlier is not None and earlier._seen is model._last_obs and earlier.count == self.count
        self.lanes: Lanes = earlier.lanes if earlier and carries_on else Lanes(self.stream.episodes, self.count)
        self._seen: Any = model._last_obs
        self._starts: Starts = earlier._starts if earlier and carries_on else Starts(env)
        if not carries_on:
            self._note_starts(np.flatnonzero(model._last_episode_starts[: self.count]).tolist())

    def _describe(self, model: Any, options: Options) -> tuple[str, dict[str, Any]]:
        env_id = _env_id(model.get_env())
        spec = spec_of(
            self._observations.space,
            model.action_space,
            options,
            model.get_env(),
            env_id=env_id,
            gamma=float(model.gamma) if hasattr(model, "gamma") else None,
            policy_kind="recurrent" if self._recurrent else None,
        )
        trust_arrays(spec["observation_space"], [copy_of(leaf.current[:0]) for leaf in self._observations.leaves])
        return run_name(options, env_id), spec

    def step(self, found: dict[str, Any], wanted: list[str]) -> None:
        count, infos = self.count, found["infos"]
        self._seen = found["new_obs"]
        all_ended = found["dones"].nonzero()[0].tolist()
        acted_on = self._observations.advance(self._seen, all_ended)
        ended = all_ended and [lane for lane in all_ended if lane < count]
        terminations = truncations = self._no_ends
        if ended:
            terminations, truncations = terminations.copy(), truncations.copy()
            for lane in ended:
                (truncations if infos[lane].get("TimeLimit.truncated") else terminations)[lane] = True
        # Copies, because the algorithm goes on to add a bootstrap value to these very rewards.
        rewards = self._normalize.old_reward if self._normalize else found["rewards"]
        actions = found.get("clipped_actions", found["actions"])
        if count < len(infos):
            acted_on, actions, rewards = [leaf[:count].copy() for leaf in acted_on], actions[:count], rewards[:count]
        steps = Steps(acted_on, actions.copy(), rewards.copy(), terminations, truncations, *self.lanes.advance(ended))
        steps.starts = self._starts.take(actions)
        if ended:
            self._note_starts(ended)
            final = self._observations.final
            steps.finals = finals_of(ended, lambda lane: final(infos[lane].get("terminal_observation"), acted_on, lane))
        if (masks := found.get("action_masks")) is not None:
            steps.outputs["mask"] = np.array(masks[:count], bool).reshape(count, -1)
        if self._recurrent:
            steps.outputs |= {name: rows[:count] for name, rows in self._recurrent_outputs(found).items()}
        for key in wanted:
            steps.custom[key] = np.array([info.get(key, np.nan) for info in infos[:count]], float).reshape(count, 1)
        self.stream.add(steps)

    def _note_starts(self, lanes: list[int]) -> None:
        self._starts.note(lanes)
        for lane in lanes:
            if (padding := self._observations.padding(lane)) is not None:
                self._starts.add(lane, padding=padding.tolist())

    def _recurrent_outputs(self, found: dict[str, Any]) -> dict[str, Any]:
        # The last layer's new hidden state is the very output that the actor's head has just read.
        with torch.no_grad():
            latent = self._policy.networks["policy"].mlp_extractor.forward_actor(found["lstm_states"].pi[0][-1])
            return outputs_of({"value": found["values"], **self._policy.distribution(latent)}, len(latent))


_trainings: dict["weakref.ref[Any]", _Training] = {}


def _env_id(env: Any) -> str | None:
    inner = list(wrappers_of(env))[-1]
    if not isinstance(inner, DummyVecEnv | SubprocVecEnv):
        return None
    # Not its `spec`: a worker process dies if it is asked for something that cannot be pickled.
    named = re.search(r"<([^<> ]+)>+$", inner.env_method("__str__", indices=0)[0])
    return named[1] if named else None
