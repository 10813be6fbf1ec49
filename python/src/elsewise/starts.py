"""How each episode started, so that a simulator can start it again. The environment's generator is only read.

A vector environment resets itself without a seed, and nobody is told beforehand. So the generator is read just after
each reset, and `simulator/starts.py` works out from that what it was before.
"""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from .errors import ElsewiseError, cause_of

Reader = Callable[[int], Any]
"""The generator of one environment of a vector."""

_MOST_OPTION_CHARACTERS = 8192


class Starts:
    """The starts of the episodes that have had no step yet, as JSON."""

    def __init__(self, env: Any) -> None:
        self.clip = False
        """Whether actions may be clipped to the environment's bounds after they are recorded."""
        self._read: Reader | None = None
        self._env, self._fault = env, ""
        self._waiting: dict[int, dict[str, Any]] = {}
        self._latest: dict[int, list[Any]] = {}

    def note(self, lanes: Iterable[int], seed: Any = None, options: Any = None) -> None:
        """These environments have just been reset, with the arguments of Gymnasium's `reset` if they are known."""
        for lane in lanes:
            try:
                start = {"unknown": self._fault} if self._fault else self._start_of(lane)
            except Exception as error:
                self._fault = cause_of(error)
                start = {"unknown": self._fault}
            own = seed[lane] if isinstance(seed, list | tuple) else None if seed is None else seed + lane
            if own is not None and 0 <= own < 2**53:
                start = {"seed": int(own)}
            self._waiting[lane] = _with_options(start, options) if options else start

    def add(self, lane: int, **facts: Any) -> None:
        self._waiting.get(lane, {}).update(facts)

    def take(self, actions: Any = None) -> dict[int, str]:
        """By lane, for the step that takes these actions."""
        if not self._waiting:
            return {}
        waiting, self._waiting = self._waiting, {}
        # A replay drifts away unless its actions have as many digits as the environment got.
        facts = {"clip": self.clip, "doubles": getattr(actions, "dtype", np.dtype(int)) == np.float64}
        facts = {name: True for name, holds in facts.items() if holds}
        return {lane: json.dumps(start | facts, separators=(",", ":")) for lane, start in waiting.items()}

    def __getstate__(self) -> dict[str, Any]:
        """A copy must not take the environment along."""
        return {**vars(self), "_env": None, "_read": None, "_fault": "it was recorded by a copy of the recorder"}

    def _start_of(self, lane: int) -> dict[str, Any]:
        self._read = self._read or _reader_of(self._env)
        bits: Any = getattr(self._read(lane), "bit_generator", None)
        if not isinstance(bits, np.random.PCG64):
            raise ElsewiseError("the environment's np_random is not the kind of generator that Gymnasium gives it")
        state = bits.state
        # As text, because JSON's numbers do not hold 128 bits.
        after = [f"{state['state']['state']:x}", f"{state['state']['inc']:x}", state["has_uint32"], state["uinteger"]]
        seed = getattr(getattr(bits, "seed_seq", None), "entropy", None)
        before = self._latest.get(lane)
        self._latest[lane] = after
        start: dict[str, Any] = {"after": after}
        if before and before[1] == after[1]:
            start["before"] = before
        if isinstance(seed, int):
            start["seeded"] = f"{seed:x}"
        return start


def _with_options(start: dict[str, Any], options: Any) -> dict[str, Any]:
    with suppress(TypeError, ValueError):
        text = json.dumps(options, allow_nan=False)
        if len(text) <= _MOST_OPTION_CHARACTERS:
            return start | {"options": json.loads(text)}
    return {"unknown": "it was reset with options that are too long to keep, or are not JSON"}


def _reader_of(env: Any) -> Reader:
    """By what the environment holds, since the frameworks' own classes may not be installed."""
    while "venv" in vars(env):
        env = env.venv
    inner = getattr(env, "unwrapped", env)
    held = vars(inner)
    if "remotes" in held:
        return _in_workers(lambda name, lane: inner.get_attr(name, lane)[0])
    if "parent_pipes" in held:
        return _in_workers(partial(_ask_worker, inner))
    if "envs" not in held and hasattr(inner, "num_envs"):
        raise ElsewiseError(f"{type(inner).__name__} is not made of separate Gymnasium environments")
    envs = [getattr(each, "unwrapped", each) for each in held.get("envs", [inner])]
    if not all(hasattr(each, "np_random") for each in envs):
        raise ElsewiseError(f"{type(envs[0]).__name__} has no np_random, as a Gymnasium environment has")
    return lambda lane: envs[lane].np_random


def _in_workers(ask: Callable[[str, int], Any]) -> Reader:
    """A worker dies if it is asked for what it lacks or cannot pickle, so it is asked only for Gymnasium's own."""
    import gymnasium

    if not hasattr(gymnasium.Env, "np_random_seed"):
        raise ElsewiseError("the generator of an environment in another process can be read only from Gymnasium 1.0")
    checked: set[int] = set()

    def read(lane: int) -> Any:
        if lane not in checked and ask("np_random_seed", lane) == -1:
            raise ElsewiseError("the environment runs in another process, and has set its own np_random")
        checked.add(lane)
        return ask("np_random", lane)

    return read


def _ask_worker(vector: Any, name: str, lane: int) -> Any:
    """As `AsyncVectorEnv.get_attr`, which would ask every worker each time that one is reset."""
    if vector._state.value != "default":
        raise ElsewiseError("the next step was under way when the recorder was told of the last")
    vector.parent_pipes[lane].send(("_call", (name, (), {})))
    return vector.parent_pipes[lane].recv()[0]
