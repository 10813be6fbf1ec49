"""Starts an episode again: from its seed, or from what the environment's generator was just after its reset.

Gymnasium's generator, PCG64, can be wound back. It is wound back by as many draws as make the reset arrive there.
"""

import copy
import itertools
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..environments.layers import holder_of
from ..errors import ElsewiseError

State = tuple[int, int, int, int]
"""PCG64's state and increment, whether half of a draw is left for the next 32-bit number, and that half."""

_MULTIPLIER = 0x2360ED051FC65DA44385DF649FCCF645
_SEARCH_SECONDS = 10
_MOST_SPREAD = 2048
_MOST_KNOWN = 256


class Resetter:
    def __init__(self, env: Any, pulse: Callable[[], None]) -> None:
        self._env, self._pulse = env, pulse
        self._known: dict[Any, int | State] = {}
        self._arguments: dict[str, Any] = {}

    def reset(self, start: dict[str, Any]) -> Any:
        self._arguments = {"options": start["options"]} if "options" in start else {}
        if "padding" in start and (stack := holder_of(self._env, "padding_value")):
            stack.padding_value = np.array(start["padding"])
        if "emulator" in start:
            return self._resume(start)
        if "after" in start:
            return self._reset_from(self._origin_of(start))
        return self._reset_from(start["seed"] if "seed" in start else int(start["seeded"], 16))

    def _resume(self, start: dict[str, Any]) -> Any:
        if not (console := holder_of(self._env, "resume")):
            raise ElsewiseError("the episode was played on an Atari, and this is another kind of environment")
        # Before as well, so that the wrappers' reset takes the same course each time.
        _put(self._env.unwrapped.np_random.bit_generator, _parsed(start["after"]))
        result = console.resume(start, **copy.deepcopy(self._arguments))
        _put(self._env.unwrapped.np_random.bit_generator, _parsed(start["after"]))
        return result

    def _origin_of(self, start: dict[str, Any]) -> int | State:
        """A reset that draws until it is content can arrive at one state from several. `pick` says which to take."""
        pick = start.get("pick", 0)
        key = (*start["after"], pick)
        if key not in self._known:
            origin = next(itertools.islice(self._origins(start), pick, None), None)
            if origin is None:
                raise ElsewiseError("its reset does not draw from np_random as that of the recorded environment did")
            if len(self._known) == _MOST_KNOWN:
                self._known.clear()
            self._known[key] = origin
        return self._known[key]

    def _origins(self, start: dict[str, Any]) -> Iterator[int | State]:
        after, deadline = _parsed(start["after"]), time.monotonic() + _SEARCH_SECONDS
        likely: list[int | State] = [int(start["seeded"], 16)] if "seeded" in start else []
        # Where steps draw nothing, a reset goes on from where the last one left the generator.
        likely += [_parsed(start["before"])] if "before" in start else []
        for origin in itertools.chain(likely, (state for state in self._earlier(after) if state not in likely)):
            if time.monotonic() > deadline:
                return
            if self._arrival(origin) == after:
                yield origin

    def _earlier(self, after: State) -> Iterator[State]:
        """Those nearest to the number of draws that a reset usually makes come first."""
        usual, bits = _draws_between(after, self._arrival(after)), np.random.PCG64(0)
        spread = (usual + sign * more for more in range(_MOST_SPREAD) for sign in (-1, 1)[not more :])
        for draws in (draws for draws in spread if draws >= 0):
            _put(bits, after)
            # The half that is left over is the upper half of the draw before.
            half = int(bits.advance(-draws - 1).random_raw()) >> 32
            state, increment, _, _ = _state_of(bits)
            yield from dict.fromkeys((state, increment, *spare) for spare in ((0, after[3]), (1, half), (1, after[3])))

    def _arrival(self, origin: int | State) -> State:
        self._pulse()
        self._reset_from(origin)
        return _state_of(self._env.unwrapped.np_random.bit_generator)

    def _reset_from(self, origin: int | State) -> Any:
        if isinstance(origin, int):
            return self._env.reset(seed=origin, **copy.deepcopy(self._arguments))
        _put(self._env.unwrapped.np_random.bit_generator, origin)
        return self._env.reset(**copy.deepcopy(self._arguments))


def _parsed(state: list[Any]) -> State:
    return int(state[0], 16), int(state[1], 16), state[2], state[3]


def _state_of(bits: Any) -> State:
    state = bits.state
    return state["state"]["state"], state["state"]["inc"], state["has_uint32"], state["uinteger"]


def _put(bits: Any, state: State) -> None:
    inner = {"state": state[0], "inc": state[1]}
    bits.state = {"bit_generator": "PCG64", "state": inner, "has_uint32": state[2], "uinteger": state[3]}


def _draws_between(first: State, second: State) -> int:
    """A draw is state → state × multiplier + increment (mod 2¹²⁸). A jump of 2ᵏ draws flips bit k and none below."""
    state, multiplier, increment, draws = first[0], _MULTIPLIER, first[1], 0
    for k in range(128):
        if (state ^ second[0]) >> k & 1:
            state, draws = (state * multiplier + increment) % 2**128, draws + 2**k
        multiplier, increment = multiplier**2 % 2**128, (multiplier + 1) * increment % 2**128
    return draws
