"""An EnvRunner's part: turns the pieces of episodes that it samples into steps."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import gymnasium
import numpy as np
import ray
import torch
from ray import cloudpickle
from ray.rllib.core import DEFAULT_MODULE_ID
from ray.rllib.core.columns import Columns
from ray.rllib.core.rl_module.multi_rl_module import MultiRLModule
from ray.rllib.utils.spaces.space_utils import batch, clip_action, get_base_struct_from_space, unsquash_action

from .. import lifetime
from ..agents.agent import outputs_of
from ..agents.torch import TorchAgent
from ..arrays import Leaves
from ..errors import ElsewiseError, Shield
from ..identity import Identity
from ..options import Options
from ..spaces import Layout
from ..spec import Spec
from ..starts import Starts
from ..steps import Steps
from ..stream import Stream
from ..teams.views import MASK
from .policy import Policy
from .turns import Turns


@dataclass
class Briefing:
    """What the driver tells the runners about one module."""

    run: str
    identity: Identity
    spec: Spec
    options: Options
    policy: Policy
    version: int
    taps: bool
    """Connectors rewrite the observations in episodes, so the raw ones are taken from the environment."""
    opaque: bool
    """The module reads more than one observation, by way of a connector."""
    masked: bool
    """Its observation holds a mask, which the run keeps apart."""


def runner_of(env_runner: Any) -> "Runner":
    if "_elsewise" not in vars(env_runner):
        env_runner._elsewise = Runner()
    return env_runner._elsewise  # type: ignore[no-any-return]


def brief(pickled: Any, env_runner: Any) -> None:
    """An exception here would make RLlib restart the runner."""
    runner = runner_of(env_runner)
    runner.shield("this runner is not recorded", runner.brief, pickled, env_runner)


class Runner:
    def __init__(self) -> None:
        self.shield = Shield()
        self.turns = Turns()
        self._briefings: dict[str, Briefing] = {}
        self._streams: dict[str, Stream] = {}
        self._missed = 0
        self._tap: _Tap | None = None
        self._lanes: dict[str, int] = {}
        self._current: dict[int, str] = {}
        self._raw: dict[str, list[Leaves]] = {}
        self._states: dict[Hashable, Any] = {}
        self._starts: Starts | None = None
        self._started: dict[str, str] = {}

    def brief(self, pickled: Any, env_runner: Any) -> None:
        self._briefings = cloudpickle.loads(pickled if isinstance(pickled, bytes) else ray.get(pickled))
        if not self._streams:
            self._config = env_runner.config
            for name, each in self._briefings.items():
                self._streams[name] = Stream(each.run, each.spec, each.options, leader=False, identity=each.identity)
            self.tap(env_runner)
            # RLlib kills the actor straight after this call, so no exit handler runs.
            env_runner.stop = partial(self._stop, env_runner.stop)
        for name, each in self._briefings.items():
            if not each.opaque and not each.policy.module.is_stateful():
                self._streams[name].replace(TorchAgent(each.policy))
            self._streams[name].version = each.version

    def tap(self, env_runner: Any) -> None:
        self._starts = Starts(env_runner.env)
        if any(each.taps for each in self._briefings.values()):
            env_runner.env = self._tap = _Tap(env_runner.env, self._streams[DEFAULT_MODULE_ID].layout)

    def begin(self, episode: str, lane: int) -> None:
        if self._streams and self._starts:
            self._starts.note([lane])
            self._started[episode] = self._starts.take()[lane]
        self.observe(episode, lane)

    def observe(self, episode: str, lane: int) -> None:
        if self._streams:
            self._lanes[episode], self._current[lane] = lane, episode
            if self._tap:
                self._raw.setdefault(episode, []).append([leaf[lane : lane + 1] for leaf in self._tap.latest()])

    def record(self, samples: list[Any], acting: Any) -> None:
        """`acting` is the runner's own module, which has just taken these steps."""
        if not self._streams:
            # An evaluation runner, or one that restarted and has yet to hear from the driver.
            self._missed += sum(map(len, samples))
            self.turns.keep(set())
            return
        for name, each in self._briefings.items():
            self._streams[name].outdated = not _has_weights_of(each.policy.module, acting, name)
        for name, key, piece in self._pieces(samples):
            if (stream := self._streams.get(name)) and not self.shield(
                "steps were dropped", self._add, name, key, piece
            ):
                stream.link.outbox.drop(len(piece))
        for stream in self._streams.values():
            stream.link.outbox.drop(self._missed)
            self._missed = 0
            stream.flush()
        going_on = set(self._current.values())
        self.turns.keep(going_on)
        self._lanes = {episode: lane for episode, lane in self._lanes.items() if episode in going_on}
        self._started = {episode: start for episode, start in self._started.items() if episode in going_on}
        self._raw = {episode: raw[-1:] for episode, raw in self._raw.items() if episode in going_on}
        self._states = {key: state for key, state in self._states.items() if key[0] in going_on}  # type: ignore[index]

    def _pieces(self, samples: list[Any]) -> Iterator[tuple[str, tuple[str, Any], Any]]:
        envs = next(iter(self._briefings.values())).options.get("envs", np.inf)
        for episode in samples:
            pieces = getattr(episode, "agent_episodes", {None: episode})
            for agent, piece in pieces.items() if self._lanes.get(episode.id_, 0) < envs else ():
                if len(piece):
                    yield DEFAULT_MODULE_ID if agent is None else episode.module_for(agent), (episode.id_, agent), piece

    def _add(self, name: str, key: tuple[str, Any], piece: Any) -> None:
        stream, briefing, count = self._streams[name], self._briefings[name], len(piece)
        episodes, _ = stream.episodes.extend(key, count, piece.is_done)

        def column(values: Any) -> Any:
            return values if piece.is_numpy else batch(values)

        if not self._tap:
            observations = stream.layout.split(column(piece.get_observations()), count + 1)
        elif len(raw := self._raw.get(key[0], [])) == count + 1:
            observations = [np.concatenate(leaf) for leaf in zip(*raw, strict=True)]
        else:
            raise ElsewiseError("their raw observations were not seen")
        last = np.arange(count) == count - 1
        steps = Steps(
            [leaf[:count] for leaf in observations],
            self._env_actions(briefing, column(piece.get_actions()), count),
            np.array(piece.get_rewards(), np.float64),
            last & piece.is_terminated,
            last & piece.is_truncated,
            episodes,
            piece.t_started + np.arange(count),
            turns=self.turns.take(*key, piece.t_started, count),
            finals={count - 1: [leaf[count:] for leaf in observations]} if piece.is_done else {},
            starts={0: self._started[key[0]]} if piece.t_started == 0 and key[0] in self._started else {},
        )
        if briefing.masked:
            steps.outputs["mask"] = (column(piece.get_observations())[MASK][:count] != 0).astype(np.uint8)
        if briefing.opaque or briefing.policy.module.is_stateful():
            self.shield("steps lack the agent's outputs", self._remember, briefing, key, piece, steps)
        stream.add(steps)

    def _env_actions(self, briefing: Briefing, actions: Any, count: int) -> Any:
        """Episodes store the module's actions, which a connector then fits to the environment's bounds."""
        if self._config.normalize_actions or self._config.clip_actions:
            fit = unsquash_action if self._config.normalize_actions else clip_action
            actions = fit(actions, get_base_struct_from_space(briefing.policy.module.action_space))
        return Layout(briefing.spec["action_space"], "the action").flat(actions, count)

    def _remember(self, briefing: Briefing, key: Hashable, piece: Any, steps: Steps) -> None:
        """The outputs of a policy that has a memory."""
        policy = briefing.policy
        if Columns.ACTION_DIST_INPUTS in piece.extra_model_outputs:
            inputs = torch.tensor(np.array(piece.get_extra_model_outputs(Columns.ACTION_DIST_INPUTS)))
            steps.outputs |= outputs_of(policy.distribution(inputs), len(steps))
        if not briefing.opaque and hasattr(policy.module, "compute_values"):
            values, self._states[key] = policy.recurrent_values(steps.observations, self._states.get(key))
            steps.outputs |= outputs_of({"value": values}, len(steps))

    def _stop(self, stop: Any) -> None:
        with lifetime.closing(*self._streams.values()):
            stop()


def _has_weights_of(copy: Any, acting: Any, name: str) -> bool:
    """An algorithm that learns several times in an iteration acts with newer weights than the driver last sent."""
    own = dict(copy.named_parameters())
    module = acting[name] if isinstance(acting, MultiRLModule) else acting
    return all(torch.equal(own[key], weights.cpu()) for key, weights in module.named_parameters() if key in own)


class _Tap(gymnasium.vector.VectorWrapper):
    def __init__(self, env: Any, layout: Layout) -> None:
        super().__init__(env)
        self._layout = layout
        self._seen: Any = None
        self._leaves: Leaves | None = None

    def latest(self) -> Leaves:
        self._leaves = self._leaves or self._layout.split(self._seen, self.num_envs)
        return self._leaves

    def reset(self, **arguments: Any) -> Any:
        return self._note(self.env.reset(**arguments))

    def step(self, actions: Any) -> Any:
        return self._note(self.env.step(actions))

    def _note(self, result: Any) -> Any:
        self._seen, self._leaves = result[0], None
        return result
