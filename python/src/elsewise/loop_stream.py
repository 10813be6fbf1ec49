"""The stream of a plain loop, whose agent may learn at any step without saying so.

Asking the agent about many steps at once is far cheaper than asking at each, but by then it may be another policy.
So each step glances at the weights, and when they have changed, a copy of the old ones answers for the steps that they
took. A step whose policy is gone, or is not known, is stored without outputs.
"""

from typing import Any

from .agents.agent import Agent
from .agents.watched import Labeller, Watched
from .agents.weights import Glance
from .steps import Steps
from .stream import NO_OUTPUTS, Stream

_FEW_STEPS = 8
"""A policy that takes fewer steps than this is cheaper to ask at each of them than to copy."""


class LoopStream(Stream):
    _glance: Glance | None = None
    _seen: list[Any] | None = None
    _copy: Labeller | None = None
    _age = _copy_at = 0
    """How many steps this version has taken, and after how many it is copied."""
    _announces = False
    """The loop told of its last update, so it probably will of the next."""
    _hidden = False
    """The agent has changed in a way that no glance shows."""

    def add(self, steps: Steps) -> None:
        if self.watched and not (self.link.stopped or self.closed):
            self._ask(NO_OUTPUTS, self._follow_weights)
            if not self._announces and (self._hidden or self._age <= self._copy_at) and self.allowance.left():
                self._ask(NO_OUTPUTS, self._prepare, self.watched, steps)
            self._age += 1
        super().add(steps)

    def label(self, probe: bool = True) -> None:
        if self.watched:
            self._ask(NO_OUTPUTS, self._follow_weights)
            if probe:
                self._ask(NO_OUTPUTS, self.count_version)
        super().label(probe=False)

    def end_version(self, sparing: bool = False) -> None:
        super().end_version(sparing)
        self._seen, self._copy, self._age, self._announces = None, None, 0, True

    def replace(self, agent: Agent, model: Any = None) -> None:
        super().replace(agent, model)
        self._glance = None

    def count_version(self, probe: bool = True) -> None:
        if probe and self.watched and self.watched.changed():
            if self._fresh:
                # These steps lie on both sides of the change, so their version is neither policy's.
                self.version += 1
                self.settle(None)
                self._hidden, self._announces = True, False
            self._begin_version()

    def _follow_weights(self) -> None:
        self._glance = self._glance or Glance(self.model)
        before, self._seen = self._seen, self._glance()
        if before is not None and before != self._seen and self.watched:
            with self.allowance:
                self.settle(self._copy)
            self.watched.forget()
            self._announces = False
            self._begin_version()

    def _begin_version(self) -> None:
        self.version += 1
        self._copy, self._age, self._copy_at = None, 0, _FEW_STEPS if 0 < self._age < _FEW_STEPS else 0

    def _prepare(self, watched: Watched, steps: Steps) -> None:
        """Sees to it that this step has outputs even if the agent changes before the next."""
        watched.try_out(steps.observations)
        with self.allowance:
            if self._hidden:
                self.count_version()
                self.settle(watched.label)
            if self._hidden or self._age < self._copy_at:
                steps.outputs = self._outputs_by(watched.label, steps) | steps.outputs
            else:
                self.count_version()
                self._copy = watched.copy()
