"""Turns a collector's batches into steps."""

import sys
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import torch

from .. import lifetime
from ..agents.agent import keeping_random_state, outputs_of
from ..agents.torch import TorchAgent
from ..arrays import Array, Leaves, copy_of
from ..errors import ElsewiseError, Shield
from ..findings import Entries, Findings
from ..identity import identity_of, new_id
from ..options import Options, checked, disabled, run_name
from ..spaces import Space, channels_of
from ..spec import spec_of
from ..steps import Steps
from ..stream import Stream
from .envs import Key, env_id_of, scales_of
from .logger import write
from .memory import is_memory, recurrent_agent
from .policy import Policy

if TYPE_CHECKING:
    from typing_extensions import Unpack

_KEYS: dict[str, Key] = {
    "reward": "reward",
    "terminated": "terminated",
    "done": "done",
    "traj_ids": ("collector", "traj_ids"),
}


class ElsewiseCallback:
    """Call it with each batch, before learning from it. It returns the batch untouched.

    `critic` is a value or Q module, or the loss module that trains it. `keys` renames reward, terminated, done
    and traj_ids. The observation is whatever the policy and the critic read. `logger`, one of TorchRL's, gets
    drivers and example explanations.
    """

    def __init__(
        self,
        policy: Any,
        critic: Any = None,
        env: Any = None,
        *,
        keys: Mapping[str, Key] | None = None,
        logger: Any = None,
        **options: "Unpack[Options]",
    ) -> None:
        self._options = checked(options)
        if unknown := set(keys or {}) - set(_KEYS):
            raise ElsewiseError(f'keys may rename {", ".join(_KEYS)}, but has "{unknown.pop()}"')
        self._keys = _KEYS | dict(keys or {})
        self._critic, self._id = critic, new_id()
        self._logger, self._frames = logger, 0
        self._findings: Findings | None = None
        self._shield = Shield()
        self._stream: Stream | None = None
        self._env_id = env_id_of(env)
        self._run = run_name(self._options, self._env_id)
        self._policy = None if disabled() else Policy(policy, critic, getattr(env, "full_action_spec", None))
        if self._policy:
            self._policy.scales = scales_of(env, self._policy.keys)
        self._tap: Any = None
        if self._policy and env is not None and "gymnasium" in sys.modules:
            self._shield("episodes cannot be started again", self._watch_resets, env)

    @property
    def run(self) -> str:
        return self._stream.link.run if self._stream else self._run

    def __call__(self, batch: Any) -> Any:
        if self._policy and batch is not None:
            recorded = self._shield("a batch was dropped", self._record, self._policy, batch)
            if not recorded and self._stream:
                self._stream.link.outbox.drop(batch.numel())
            self._frames += batch.numel()
            self._log(Findings.take)
        return batch

    def flush(self) -> None:
        """Sends the steps so far, and the agent as it is now."""
        if self._policy and self._stream and not self._stream.closed:
            self._shield("the critic was not updated", self._policy.catch_up, self._critic)
            self._stream.pause()

    def close(self) -> None:
        """Happens by itself at exit."""
        self.flush()
        if self._stream:
            self.log_last()
            lifetime.close(self._stream)

    def log_last(self) -> None:
        """Waits for the findings about the agent as it was at the last `flush`, and logs them."""
        self._log(Findings.last)

    def _log(self, fetch: Callable[[Findings], Entries]) -> None:
        if self._logger and self._stream:
            self._findings = self._findings or Findings(self._stream.link)
            self._shield("drivers were not logged", write, self._logger, fetch(self._findings), self._frames)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_stream": None, "_findings": None, "_logger": None, "_tap": None}

    def _watch_resets(self, env: Any) -> None:
        # Only now, since TorchRL does not need Gymnasium.
        from .starts import tap

        self._tap = tap(env)

    def _record(self, policy: Policy, batch: Any) -> None:
        policy.catch_up(self._critic)
        batch = batch[: self._options.get("envs")] if batch.ndim > 1 else batch
        padding = batch.get(("collector", "mask"), None)
        rows = _Rows(batch.reshape(-1) if padding is None else batch[padding], policy.action_key)
        keys = [key for key in policy.keys if rows.has("next", key) and not is_memory(key, policy)]
        observations, following = (self._raw(policy, keys, rows, *prefix) for prefix in ((), ("next",)))
        stored = {name: rows.get(key) for name, key in policy.stored_keys().items() if rows.has(key)}
        actions = rows.get(policy.action_key)
        if self._stream is None or self._stream.inherited:
            self._stream = self._open(policy, keys, observations, stored, rows)
        stream = self._stream

        done, terminated = (copy_of(rows.get("next", self._keys[name])).ravel() for name in ("done", "terminated"))
        steps = Steps(
            observations,
            copy_of(actions.int().argmax(-1) if self._one_hot else actions).reshape(len(done), -1),
            copy_of(rows.get("next", self._keys["reward"])).reshape(len(done)),
            terminated,
            done & ~terminated,
            *_number(stream, rows.trajectories(self._keys["traj_ids"]), done),
            finals={row: [leaf[row : row + 1] for leaf in following] for row in np.flatnonzero(done).tolist()},
        )
        if self._tap:
            steps.starts = self._tap.starts_in(steps.times)
        if policy.recurrent or rows.agents:
            steps.outputs = outputs_of(policy.distribution(stored), len(steps))
            self._shield("steps lack a value", self._add_value, policy, rows, steps)
        elif "mask" in stored:
            steps.outputs["mask"] = copy_of(stored["mask"])
        stream.add(steps)
        stream.label()
        if not stream.watched:
            stream.end_version()

    def _open(self, policy: Policy, keys: list[Key], leaves: Leaves, stored: dict[str, Any], rows: "_Rows") -> Stream:
        actions = rows.get(policy.action_key)
        choices = next((stored[name] for name in ("logits", "probs", "q") if name in stored), None)
        self._one_hot = choices is not None and choices.shape[-1] > 1 and actions.shape[1:][-1:] == choices.shape[-1:]
        if choices is None:
            action_space = policy.fit(tuple(actions.shape[1:]))
        elif (factors := actions[0].numel() // (choices.shape[-1] if self._one_hot else 1)) > 1:
            action_space = {"type": "MultiDiscrete", "nvec": [choices.shape[-1]] * factors}
        else:
            action_space = {"type": "Discrete", "n": choices.shape[-1], "start": 0}
        policy.dtypes = {key: rows.get(key).dtype for key in keys}
        named = [
            [key if isinstance(key, str) else ".".join(key), self._box(leaf)]
            for key, leaf in zip(keys, leaves, strict=True)
        ]
        kind = "multi-agent" if rows.agents else "recurrent" if policy.recurrent else None
        space = named[0][1] if len(named) == 1 else {"type": "Dict", "entries": named}
        spec = spec_of(space, action_space, self._options, self._env_id, env_id=self._env_id, policy_kind=kind)
        agent = None if rows.agents else recurrent_agent(policy, keys) if policy.recurrent else TorchAgent(policy)
        identity = identity_of(self._options, policy, self._id)
        return Stream(self._run, spec, self._options, agent, model=policy, identity=identity)

    def _box(self, leaf: Array) -> Space:
        channels = leaf.ndim > 3 and (self._options.get("channels") or channels_of(leaf.shape))
        return {"type": "Box", "shape": list(leaf.shape[1:]), "dtype": leaf.dtype.name, "channels": channels or None}

    def _raw(self, policy: Policy, keys: list[Key], rows: "_Rows", *prefix: str) -> Leaves:
        def raw(key: Key) -> Any:
            seen = rows.get(*prefix, key)
            factor, offset = policy.scales.get(key, (None, None))
            return seen if factor is None or offset is None else (seen - offset.to(seen)) / factor.to(seen)

        return [copy_of(raw(key)) for key in keys]

    def _add_value(self, policy: Policy, rows: "_Rows", steps: Steps) -> None:
        """The batch holds each step's memory and the other agents' observations, so the critic can read it whole."""
        if policy.critics:
            with torch.no_grad(), keeping_random_state():
                critic: Any = TorchAgent(policy.critics[0]).frozen().module
                values = critic(rows.batch.cpu().copy()).get(critic.out_keys[-1])
            steps.outputs |= outputs_of({"value": values.reshape(len(steps))}, len(steps))


def watch(collector: Any, critic: Any = None, *, policy: Any = None, **options: Any) -> Iterator[Any]:
    """The collector's batches, recorded. The other arguments are those of ElsewiseCallback."""
    policy = policy or getattr(collector, "policy", None)
    callback = ElsewiseCallback(policy, critic, **{"env": getattr(collector, "env", None), **options})
    try:
        yield from map(callback, collector)
    finally:
        callback.flush()
    callback.log_last()


class _Rows:
    """A flat batch with a row for each step or, in a group of agents, for each step and agent."""

    def __init__(self, batch: Any, action_key: Key) -> None:
        self.batch = batch
        self._group = () if isinstance(action_key, str) else action_key[:-1]
        group = batch.get(self._group) if self._group else batch
        self.agents: int = group.batch_size[-1] if group.ndim > 1 else 0

    def has(self, *key: Key) -> bool:
        return self.batch.get(key, None) is not None

    def get(self, *key: Key) -> Any:
        grouped = (*key[:-1], *self._group, key[-1])
        name = grouped if self.has(*grouped) else key
        if not self.has(*name):
            raise ElsewiseError(f"the batch has no key {key}; rename it with keys=")
        value = self.batch.get(name)
        if not self.agents:
            return value
        own = name == grouped or (isinstance(key[-1], tuple) and key[-1][: len(self._group)] == self._group)
        return value.flatten(0, 1) if own else value.repeat_interleave(self.agents, 0)

    def trajectories(self, key: Key) -> Array:
        ids = copy_of(self.get(key)).ravel()
        return ids * self.agents + np.arange(len(ids)) % self.agents if self.agents else ids


def _number(stream: Stream, trajectories: Array, done: Array) -> tuple[Array, Array]:
    episodes, times = np.empty(len(done), np.int64), np.empty(len(done), np.int64)
    order = np.argsort(trajectories, kind="stable")
    cuts = (np.diff(trajectories[order]) != 0) | done[order][:-1]
    for rows in np.split(order, np.flatnonzero(cuts) + 1):
        episodes[rows], times[rows] = stream.episodes.extend(int(trajectories[rows[0]]), len(rows), done[rows[-1]])
    return episodes, times
