"""Records one agent of a team."""

import copy
from typing import Any

import numpy as np

from ..agents.agent import WitnessFunction, agent_of
from ..agents.allowance import Allowance
from ..arrays import Array, Leaves
from ..errors import ElsewiseError
from ..identity import identity_of, new_id
from ..options import Options
from ..saved import followed_policy, framework_of
from ..spaces import Layout, trust_arrays
from ..spec import Spec
from ..steps import Steps
from .stream import MemberStream
from .views import mask_of, without_mask


class Member:
    def __init__(
        self, run: str, spec: Spec, options: Options, model: Any, witness: WitnessFunction | None, memory: int
    ) -> None:
        self.stream: MemberStream | None = None
        self._run, self._spec, self._options, self._id = run, spec, options, new_id()
        self._layout = Layout(spec["observation_space"])
        self._actions = Layout(spec["action_space"], "the action")
        self._model, self._witness, self._memory = model, witness, memory
        if not memory and framework_of(model) and not witness:
            self._model, self._witness, self._memory = followed_policy(self._layout, model)
        if self._memory:
            spec["policy_kind"] = "recurrent"
        self._seen: Leaves | None = None
        self._mask: Array | None = None
        self._time = 0
        self._early_reward = 0.0

    @property
    def run(self) -> str:
        return self.stream.link.run if self.stream else self._run

    @property
    def own_stream(self) -> MemberStream | None:
        return self.stream if self.stream and not self.stream.closed else None

    def __getstate__(self) -> dict[str, Any]:
        """A copy has no socket. If it is used, it joins the same run as a new producer."""
        return {**vars(self), "stream": None}

    def begin(self) -> None:
        self._seen, self._time, self._early_reward = None, 0, 0.0
        if self.stream:
            self.stream.conclude()

    def see(self, observation: Any, info: Any) -> None:
        self._seen = None
        self._mask = mask_of(observation, info)
        self._seen = self._layout.split(without_mask(observation), 1)

    def move(self, action: Any, episode: int, turn: str, start: str | None, allowance: Allowance) -> None:
        seen, time = self._seen, self._time
        self._seen, self._time = None, time + 1
        if self.stream:
            self.stream.conclude()
        if seen is None:
            raise ElsewiseError("the agent moved without an observation from env.last() or env.observe()")
        steps = Steps(
            seen,
            self._actions.flat(action, 1),
            np.array([self._early_reward if time == 0 else 0.0]),
            np.zeros(1, bool),
            np.zeros(1, bool),
            np.array([episode]),
            np.array([time]),
            outputs={} if self._mask is None else {"mask": self._mask[None].astype(np.uint8)},
            starts={0: start} if start and time == 0 else {},
            turns={0: turn},
        )
        self._open(seen, allowance).move(steps)

    def credit(self, reward: Any, terminated: Any, truncated: Any) -> None:
        """What comes before the agent's first move counts as that move's."""
        if self._time == 0:
            self._early_reward += float(reward)
        elif self.stream:
            self.stream.credit(float(reward), bool(terminated), bool(truncated))

    def leave(self) -> None:
        """Its episode is over, and what it saw last is the final observation."""
        if self.stream:
            self.stream.conclude(self._seen)

    def _open(self, observations: Leaves, allowance: Allowance) -> MemberStream:
        if self.stream is None or self.stream.inherited:
            trust_arrays(self._spec["observation_space"], observations)
            agent = agent_of(self._layout, self._model, self._witness, self._memory)
            spec, identity = copy.deepcopy(self._spec), identity_of(self._options, self._model, self._id)
            self.stream = MemberStream(self._run, spec, self._options, agent, model=self._model, identity=identity)
            self.stream.allowance = allowance
        return self.stream
