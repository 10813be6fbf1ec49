"""One call of `learn`. Each step only copies a few arrays; the policy is asked about many steps at once."""

import re
from typing import Any

import numpy as np
import torch
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv

from ..agents.agent import outputs_of
from ..agents.allowance import Allowance
from ..agents.torch import TorchAgent
from ..arrays import copy_of
from ..errors import ElsewiseError, cause_of, say
from ..options import Options, run_name
from ..spaces import trust_arrays
from ..spec import spec_of
from ..starts import Starts
from ..steps import Lanes, Steps, finals_of
from ..stream import Stream
from .acted import acted_outputs, distribution_of
from .memory import recurrent_agent
from .observations import Observations, wrappers_of
from .policy import Policy, is_recurrent

_OFF_POLICY_SHARE = 0.01
"""Less than a plain loop gets, because these policies are stored, so that the server can derive what rows lack."""


class Training:
    """It must not refer to the model, since it is kept for as long as that lives."""

    def __init__(self, model: Any, options: Options, earlier: "Training | None") -> None:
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
            self.stream.allowance = Allowance(_OFF_POLICY_SHARE)
        self._distribution = None if self._recurrent else distribution_of(model)
        self.stream.has_outputs = self._distribution is not None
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

    def reset(self, seen: Any) -> None:
        """All environments were reset, whether or not their episodes had ended."""
        self._seen = seen
        self._observations.restart(seen)
        self.lanes.restart(range(self.count))
        self._note_starts(list(range(self.count)))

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
        if self._distribution:
            steps.outputs = acted_outputs(self._distribution, found, count)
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


def _env_id(env: Any) -> str | None:
    inner = list(wrappers_of(env))[-1]
    if not isinstance(inner, DummyVecEnv | SubprocVecEnv):
        return None
    # Not its `spec`: a worker process dies if it is asked for something that cannot be pickled.
    named = re.search(r"<([^<> ]+)>+$", inner.env_method("__str__", indices=0)[0])
    return named[1] if named else None
