"""The agent under training: labels rows with it, counts its versions, and freezes it now and then as the witness."""

import time
from collections.abc import Callable
from functools import partial
from typing import cast

import numpy as np

from ..arrays import Array, Leaves
from ..errors import ElsewiseError, cause_of, say
from ..spaces import Layout
from ..transport.link import Link
from ..transport.wire import MESSAGE_BYTES, Message, as_array
from .agent import Agent, Outputs, Recurrent, keeping_random_state

Labeller = Callable[[Leaves], Outputs]

PUBLISH_SECONDS = 5.0
"""The least time between two frozen policies."""
PUBLISH_SHARE = 0.01
"""The most of the training thread's time that they may take."""
_PROBE_ROWS = 4


class Watched:
    """Every method is called from the training thread, between updates."""

    def __init__(self, agent: Agent, layout: Layout) -> None:
        self.agent = agent
        self.cost = 0.0
        """The seconds that the last frozen policy took."""
        self._spent, self._since = 0.0, time.monotonic()
        self._layout = layout
        self._probe: Leaves = []
        self._better_probe: Leaves = []
        self._probe_rows = 0
        self._seen: list[Array] = []
        self._pure = self._exports = self._first = True
        self._published: int | None = None
        self._published_at = -float("inf")

    @property
    def remembers(self) -> bool:
        """Its outputs depend on the episode so far, so it can be asked about a step only with its state."""
        return getattr(self.agent, "remembers", False)

    @property
    def needs_states(self) -> bool:
        """It remembers, and the server has no export to label its steps with. Its labellers then take the state too."""
        return self.remembers and self._pure and not (self._exports and getattr(self.agent, "exports", True))

    def label(self, observations: Leaves) -> Outputs:
        if self.needs_states:
            return cast(Recurrent, self.agent).step(observations)
        self.try_out(observations)
        return {} if self.remembers else self._outputs(observations)

    def _outputs(self, observations: Leaves) -> Outputs:
        if self._pure:
            return self.agent(observations)
        with keeping_random_state():
            return self.agent.frozen()(observations)

    def try_out(self, observations: Leaves) -> None:
        """Finds out, once and on a copy, whether asking the agent could change the course of training."""
        count = len(observations[0])
        if self._probe_rows >= min(count, _PROBE_ROWS):
            return
        probe = [leaf[np.arange(_PROBE_ROWS) * count // _PROBE_ROWS] for leaf in observations]
        if self._probe:
            self._better_probe, self._probe_rows = probe, count
            return
        with keeping_random_state() as drawn:
            copy = self.agent.frozen()
            before = [*copy.state(), *copy(probe).values()]
            copy([leaf[-1:] for leaf in probe])
            self._pure = _same(before, [*copy.state(), *copy(probe).values()])
        self._probe, self._probe_rows = probe, count
        if drawn or not self._pure:
            self._pure = False
            say("the agent cannot be a witness, because asking it draws random numbers or changes it")
        elif self.remembers:
            # If it does not export, its steps must be labelled here, from the very first.
            self._export(copy)

    def changed(self) -> bool:
        """Whether it answers otherwise than it did at the last call."""
        if not self._probe:
            return False
        before, self._seen = self._seen, self._look()
        changed = bool(before) and not _same(before, self._seen)
        if self._better_probe:
            self._probe, self._better_probe = self._better_probe, []
            self._seen = self._look()
        return changed

    def _look(self) -> list[Array]:
        return [*self._outputs(self._probe).values(), np.array(self.agent.checksum() or 0)]

    def copy(self) -> Labeller | None:
        """Answers as the agent does now, whatever it learns later."""
        return (
            self._frozen_as(self.agent.frozen()) if self.needs_states or (self._pure and not self.remembers) else None
        )

    def _frozen_as(self, frozen: Agent) -> Labeller:
        if not self.remembers:
            return _guarded(frozen, self._probe)
        recurrent = cast(Recurrent, frozen)
        return _guarded(recurrent.step, [*self._probe, np.zeros((len(self._probe[0]), recurrent.size), np.float32)])

    def forget(self) -> None:
        """Its next change has been counted already."""
        self._seen = []

    def due(self) -> bool:
        return time.monotonic() - self._published_at >= max(PUBLISH_SECONDS, self.cost / PUBLISH_SHARE)

    def affordable(self) -> bool:
        """Each end of training deserves a frozen policy, unless a loop ends it so often that they would add up."""
        return self._spent < 1 + 0.1 * (time.monotonic() - self._since)

    def publish(self, link: Link, version: int) -> None:
        if not (self._probe and self._pure) or version == self._published:
            return
        start = time.monotonic()
        frozen = self.agent.frozen()
        if onnx := self._export(frozen):
            link.upload(version, onnx)
        else:
            link.offer(version, partial(_answer, self._frozen_as(frozen), self._layout), getattr(frozen, "size", None))
        self._published, self._published_at = version, time.monotonic()
        # The first export also loads the exporter, which says nothing about the next.
        self.cost, self._first = 0 if self._first else self._published_at - start, False
        self._spent += self.cost

    def _export(self, frozen: Agent) -> bytes | None:
        try:
            onnx = frozen.onnx(self._probe, check=self._first) if self._exports else None
            if onnx and len(onnx) > MESSAGE_BYTES - 1024:
                raise ElsewiseError(f"it has {len(onnx) >> 20} MiB, and the server takes {MESSAGE_BYTES >> 20}")
        except Exception as error:
            self._exports = False
            say(f"the policy does not export to ONNX ({cause_of(error)}), so it is a witness only until exit")
            return None
        return onnx


def _guarded(frozen: Labeller, probe: Leaves) -> Labeller:
    """A witness that reads weights from outside its model goes on changing, and must not speak for the old ones."""
    expected = list(frozen(probe).values())

    def ask(observations: Leaves) -> Outputs:
        outputs = frozen(observations)
        if not _same(expected, list(frozen(probe).values())):
            raise ElsewiseError("the witness has changed since it was frozen: it must read only the model it is given")
        return outputs

    return ask


def _answer(frozen: Labeller, layout: Layout, call: Message) -> Message:
    inputs = layout.typed(map(as_array, call["observations"]))
    if "states" not in call:
        return {"outputs": frozen(inputs)}
    outputs = frozen([*inputs, call["states"].reshape(call["count"], -1)])
    return {"states": outputs.pop("state").astype(np.float32), "outputs": outputs}


def _same(these: list[Array], those: list[Array]) -> bool:
    return all(np.array_equal(this, that, equal_nan=True) for this, that in zip(these, those, strict=True))
