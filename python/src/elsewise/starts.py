"""How each episode started, so that a simulator can start it again. The environment's generator is only read.

A vector environment resets itself without a seed, and nobody is told beforehand. So the generator is read just after
each reset, and `simulator/starts.py` works out from that what it was before. Atari's emulator is read whole.
"""

import base64
import json
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .errors import ElsewiseError, cause_of


class Reader(NamedTuple):
    """Reaches one environment of a vector, in this process or another."""

    generator: Callable[[int], Any]
    call: Callable[..., Any]
    """Takes the lane, a method's name and its arguments."""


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
        self._descriptions: dict[int, str] = {}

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
                start = {"seed": int(own)} | (start if "emulator" in start else {})
            self._waiting[lane] = _with_options(start, options) if options else start

    def add(self, lane: int, **facts: Any) -> None:
        self._waiting.get(lane, {}).update(facts)

    def take(self, actions: Any = None) -> dict[int, str]:
        """By lane, for the step that takes these actions."""
        if not self._waiting:
            return {}
        waiting, self._waiting = self._waiting, {}
        return {lane: _text_of(start, actions, self.clip) for lane, start in waiting.items()}

    def __getstate__(self) -> dict[str, Any]:
        """A copy must not take the environment along."""
        return {**vars(self), "_env": None, "_read": None, "_fault": "it was recorded by a copy of the recorder"}

    def _start_of(self, lane: int) -> dict[str, Any]:
        self._read = self._read or _reader_of(self._env)
        bits: Any = getattr(self._read.generator(lane), "bit_generator", None)
        if not isinstance(bits, np.random.PCG64):
            raise ElsewiseError("the environment's np_random is not the kind of generator that Gymnasium gives it")
        state = bits.state
        # As text, because JSON's numbers do not hold 128 bits.
        after = [f"{state['state']['state']:x}", f"{state['state']['inc']:x}", state["has_uint32"], state["uinteger"]]
        seed = getattr(getattr(bits, "seed_seq", None), "entropy", None)
        if emulator := self._emulator_of(self._read, lane):
            return {"after": after, "emulator": emulator}
        before = self._latest.get(lane)
        self._latest[lane] = after
        start: dict[str, Any] = {"after": after}
        if before and before[1] == after[1]:
            start["before"] = before
        if isinstance(seed, int):
            start["seeded"] = f"{seed:x}"
        return start

    def _emulator_of(self, read: Reader, lane: int) -> dict[str, Any] | None:
        if lane not in self._descriptions:
            # Such as <ClipRewardEnv<EpisodicLifeEnv<AtariEnv<PongNoFrameskip-v4>>>>.
            self._descriptions[lane] = read.call(lane, "__str__")
        layers = self._descriptions[lane]
        if "<AtariEnv" not in layers:
            return None
        # With its generator, which decides when an action sticks.
        state = read.call(lane, "clone_state", True).serialize()
        return {
            "state": base64.b64encode(zlib.compress(state, 1)).decode(),
            "one_life": "<EpisodicLifeEnv<" in layers,
            "clips_rewards": "<ClipRewardEnv<" in layers,
        }


def seeded_start(seed: int, options: Any, actions: Any) -> str:
    """The start of an episode whose reset is known only by its arguments."""
    start: dict[str, Any] = {"seed": seed} if seed < 2**53 else {"seeded": f"{seed:x}"}
    return _text_of(_with_options(start, options) if options else start, actions, clip=False)


def _text_of(start: dict[str, Any], actions: Any, clip: bool) -> str:
    # A replay drifts away unless its actions have as many digits as the environment got.
    facts = {"clip": clip, "doubles": getattr(actions, "dtype", np.dtype(int)) == np.float64}
    return json.dumps(start | {name: True for name, holds in facts.items() if holds}, separators=(",", ":"))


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
        return Reader(
            _in_workers(lambda lane, name: inner.get_attr(name, lane)[0]),
            lambda lane, *call: inner.env_method(*call, indices=lane)[0],
        )
    if "parent_pipes" in held:
        return Reader(_in_workers(ask := partial(_ask_worker, inner)), ask)
    if "envs" not in held and hasattr(inner, "num_envs"):
        raise ElsewiseError(f"{type(inner).__name__} is not made of separate Gymnasium environments")
    wrapped = held.get("envs", [env])
    envs = [getattr(each, "unwrapped", each) for each in wrapped]
    if not all(hasattr(each, "np_random") for each in envs):
        raise ElsewiseError(f"{type(envs[0]).__name__} has no np_random, as a Gymnasium environment has")

    def call(lane: int, name: str, *arguments: Any) -> Any:
        return getattr(wrapped[lane] if name == "__str__" else envs[lane], name)(*arguments)

    return Reader(lambda lane: envs[lane].np_random, call)


def _in_workers(ask: Callable[[int, str], Any]) -> Callable[[int], Any]:
    """A worker dies if it is asked for what it lacks or cannot pickle, so it is asked only for Gymnasium's own."""
    import gymnasium

    if not hasattr(gymnasium.Env, "np_random_seed"):
        raise ElsewiseError("the generator of an environment in another process can be read only from Gymnasium 1.0")
    checked: set[int] = set()

    def read(lane: int) -> Any:
        if lane not in checked and ask(lane, "np_random_seed") == -1:
            raise ElsewiseError("the environment runs in another process, and has set its own np_random")
        checked.add(lane)
        return ask(lane, "np_random")

    return read


def _ask_worker(vector: Any, lane: int, name: str, *arguments: Any) -> Any:
    """As `AsyncVectorEnv.call`, which would ask every worker each time that one is reset."""
    if vector._state.value != "default":
        raise ElsewiseError("the next step was under way when the recorder was told of the last")
    vector.parent_pipes[lane].send(("_call", (name, arguments, {})))
    return vector.parent_pipes[lane].recv()[0]
