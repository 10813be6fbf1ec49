"""What the plugin needs of any agent, and the simplest kind: a function."""

import copy
import pickle
import random
import sys
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Protocol

import numpy as np

from ..arrays import Array, Leaves, rows_of
from ..errors import ElsewiseError
from ..spaces import Layout
from .compiled import uncompiled

Outputs = dict[str, Array]
WitnessFunction = Callable[..., Mapping[str, Any]]

OUTPUT_NAMES = ("value", "logits", "probs", "q", "mean", "std", "mask", "atoms", "value_std", "ensemble")


class Agent(Protocol):
    def __call__(self, observations: Leaves) -> Outputs: ...

    def frozen(self) -> "Agent":
        """A copy that further training does not change."""

    def state(self) -> list[Array]:
        """The weights and statistics, where they can be seen."""

    def checksum(self) -> int | None:
        """For a kind of agent that can change without changing its outputs everywhere, such as a table."""

    def onnx(self, observations: Leaves, check: bool) -> bytes | None:
        """None for an agent that is not of a kind that exports. Raises if it is, but does not."""


class Recurrent(Agent, Protocol):
    """An agent with a memory. Called, it answers as at the start of an episode."""

    size: int

    def step(self, inputs: Leaves) -> Outputs:
        """The last of the `inputs` is the state, `size` numbers a row. The next is among the outputs, as "state"."""


def memory_of(agent: Agent | None) -> int:
    """The size of its state, or 0 if it has no memory."""
    return getattr(agent, "size", 0)


def checked_outputs(given: Any) -> Mapping[str, Any]:
    if not isinstance(given, Mapping):
        raise ElsewiseError(f'outputs must be a dict such as {{"value": …, "logits": …}}, not a {type(given).__name__}')
    for name in given:
        if name not in OUTPUT_NAMES:
            raise ElsewiseError(f'there is no output "{name}"; use {", ".join(OUTPUT_NAMES)}')
    return {name: value for name, value in given.items() if value is not None}


def outputs_of(given: Any, count: int) -> Outputs:
    return {name: rows_of(name, value, count) for name, value in checked_outputs(given).items()}


def with_next_state(given: Any) -> tuple[dict[str, Any], Any]:
    """What a witness with a memory returned, as its outputs and its next state."""
    if not isinstance(given, Mapping) or "state" not in given:
        raise ElsewiseError('a witness with a memory must return a dict, with its next "state" beside its outputs')
    return {name: value for name, value in given.items() if name != "state"}, given["state"]


class FunctionAgent:
    """`witness(model, observations)`, or `witness(observations)` without a model."""

    def __init__(self, layout: Layout, model: Any, witness: WitnessFunction) -> None:
        self._layout, self._model, self._witness = layout, model, witness

    def __call__(self, observations: Leaves) -> Outputs:
        count, rows = len(observations[0]), self._rows(len(observations[0]))
        given = self._ask(self._layout.join(leaf[rows] for leaf in observations))
        return {name: output[:count] for name, output in outputs_of(given, len(rows)).items()}

    def _rows(self, count: int) -> Array:
        """JAX compiles anew for each size of batch, so it is shown only powers of two."""
        return np.arange(1 << (count - 1).bit_length() if "jax" in sys.modules else count) % count

    def _ask(self, *inputs: Any) -> Mapping[str, Any]:
        return self._witness(*inputs) if self._model is None else self._witness(self._model, *inputs)

    def frozen(self) -> "FunctionAgent":
        return FunctionAgent(self._layout, copy.deepcopy(self._model), self._witness)

    def state(self) -> list[Array]:
        return []

    def checksum(self) -> int | None:
        try:
            return zlib.crc32(pickle.dumps(self._model))
        except (pickle.PicklingError, AttributeError, TypeError):
            return None

    def onnx(self, observations: Leaves, check: bool) -> None:
        return None


def agent_of(layout: Layout, model: Any, witness: WitnessFunction | None, memory: int = 0) -> Agent | None:
    """`memory` is the size of a recurrent model's state."""
    if model is None and witness is None:
        return None
    if model is None and _is_module(witness):
        model, witness = witness, None
    witness = uncompiled(witness or _call)
    if memory and not _is_module(model):
        from .recurrent_function import RecurrentFunction

        return RecurrentFunction(layout, model, witness, memory)
    if memory:
        from .memory import RecurrentAgent, WitnessedWithMemory

        return RecurrentAgent(WitnessedWithMemory(layout, model, witness), memory)
    if not _is_module(model):
        return FunctionAgent(layout, model, witness)
    from .torch import TorchAgent, Witnessed

    return TorchAgent(Witnessed(layout, model, witness))


def _call(model: Any, *inputs: Any) -> Any:
    return model(*inputs)


def _is_module(value: object) -> bool:
    return "torch" in sys.modules and isinstance(value, sys.modules["torch"].nn.Module)


@contextmanager
def keeping_random_state() -> Iterator[list[str]]:
    """Undoes any draw from the global generators. Afterwards, the list names those that were drawn from."""
    generators: dict[str, tuple[Callable[[], Any], Callable[[Any], object], Callable[[Any], object]]] = {
        "random": (random.getstate, random.setstate, lambda state: state),
        "numpy": (np.random.get_state, np.random.set_state, lambda state: (state[1].tobytes(), *state[2:])),
    }
    if torch := sys.modules.get("torch"):
        generators["torch"] = torch.get_rng_state, torch.set_rng_state, lambda state: state.numpy().tobytes()
        if torch.cuda.is_initialized():
            generators["CUDA"] = torch.cuda.get_rng_state, torch.cuda.set_rng_state, generators["torch"][2]
    before = {name: get() for name, (get, _, _) in generators.items()}
    drawn: list[str] = []
    try:
        yield drawn
    finally:
        for name, (get, restore, comparable) in generators.items():
            if comparable(get()) != comparable(before[name]):
                restore(before[name])
                drawn.append(name)
