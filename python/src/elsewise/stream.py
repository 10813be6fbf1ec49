"""One producer's steps on their way to a run: gathered, labelled by the agent in batches, and handed to the link."""

import time
from collections.abc import Callable
from typing import Any, cast

import numpy as np

from . import lifetime
from .agents.agent import Agent, Outputs, Recurrent
from .agents.allowance import Allowance
from .agents.states import EpisodeStates
from .agents.watched import Labeller, Watched
from .agents.weights import fingerprint_of
from .arrays import rows_of
from .errors import Shield
from .identity import Identity, identity_of
from .options import Options
from .spaces import Layout
from .spec import Spec
from .steps import SKIPPED, Episodes, Steps, join
from .transport.link import Link
from .transport.wire import BATCH_STEPS, batch_of

FLUSH_SECONDS = 0.5
NO_OUTPUTS = "steps are recorded without the agent's outputs"
_BATCH_BYTES = 4 << 20
_CAPTION_LENGTH = 2048
_MOST_FAULTS = 10


class Stream:
    def __init__(
        self,
        run: str,
        spec: Spec,
        options: Options,
        agent: Agent | None = None,
        leader: bool = True,
        *,
        model: Any = None,
        identity: Identity | None = None,
    ) -> None:
        """`model` holds the agent's weights, by which a resumed one is known.

        A stream that is not the `leader` has the leader's `identity`, and leaves the versions and the witness to it.
        """
        self.layout = Layout(spec["observation_space"])
        self.episodes = Episodes(options.get("share", 1))
        self.version = 0
        """The agent's own count. The run may know it by a higher number."""
        self.model = model
        self.allowance = Allowance()
        self.link = Link(run, spec, options, identity or identity_of(options, model), leader)
        self.watched = None if agent is None else Watched(agent, self.layout)
        self.closed = self.inherited = False
        self.outdated = False
        """The agent that can be asked is older than the one that acts, so rows get no outputs."""
        self.has_outputs = False
        """Steps come with all of the agent's outputs, or with none."""
        self._options = options
        self.leader = leader
        self._kind = spec.get("policy_kind")
        self._shield = Shield()
        self._states: EpisodeStates | None = None
        self._fresh: list[Steps] = []
        self._versions: list[int] = []
        """Of the first fresh batches, whose policies are gone. They wait, to be joined with many others."""
        self._labelled: list[Steps] = []
        self._rows = self._most_rows = self._faults = 0
        self._flush_at = time.monotonic() + FLUSH_SECONDS
        self._patience = 1.0
        lifetime.adopt(self)

    def add(self, steps: Steps) -> None:
        if self.link.stopped or self.closed:
            return
        if not self._most_rows:
            row_bytes = sum(leaf[0].nbytes for leaf in steps.observations) + 64
            room = min(_BATCH_BYTES, self._options.get("queue_bytes", _BATCH_BYTES * 4) / 4)
            self._most_rows = int(min(BATCH_STEPS, max(1, room // row_bytes)))
        self._fresh.append(steps)
        self._rows += len(steps.times)
        if self._rows >= self._most_rows or time.monotonic() >= self._flush_at:
            self.flush()

    def label(self, probe: bool = True) -> None:
        """Gives the rows so far the agent's outputs. Call it before the weights change, to have exactly those."""
        self.settle(self.watched.label if self.watched and not self.outdated else None, probe)

    def settle(self, labeller: Labeller | None, probe: bool = False) -> None:
        """Gives the rows so far their version, and the outputs of `labeller`: the policy that took them, if any."""
        fresh, versions, self._fresh, self._versions = self._fresh, self._versions, [], []
        older, newer = fresh[: len(versions)], fresh[len(versions) :]
        for batches, how in ((older, (None, False, versions)), (newer, (labeller, probe, []))):
            if batches and not self._shield("steps were dropped", self._label, batches, *how):
                self.link.outbox.drop(sum(int((steps.episodes != SKIPPED).sum()) for steps in batches))

    def end_version(self, sparing: bool = False) -> None:
        """For an agent that is sure to change now, and has not since the last call. It spares a pass to find out.

        With `sparing`, for one that changes every few steps, rows get outputs only as far as the allowance goes.
        """
        # The first version's rows also serve to try the agent out.
        if self.has_outputs and self.version and all(steps.outputs for steps in self._fresh[len(self._versions) :]):
            self._set_aside()
        elif not sparing:
            self.label(probe=False)
        elif self.allowance.left():
            with self.allowance:
                self.label(probe=False)
        else:
            self._set_aside()
        self.version += 1
        if self.watched:
            self.watched.forget()

    def flush(self) -> None:
        self.label()
        labelled, self._labelled, self._rows = self._labelled, [], 0
        if labelled and not self._shield("steps were dropped", self._send, labelled):
            self.link.outbox.drop(sum(map(len, labelled)))
        if self.leader and self.model is not None:
            self.link.outbox.fingerprint = fingerprint_of(self.model)
        if self.watched and self.watched.due():
            self.publish()
        self._flush_at = time.monotonic() + FLUSH_SECONDS

    def replace(self, agent: Agent, model: Any = None) -> None:
        """The same agent in a new object."""
        self.model = self.model if model is None else model
        if self.watched:
            self.watched.agent = agent
        elif not self.closed:
            self.watched = Watched(agent, self.layout)

    def count_version(self, probe: bool = True) -> None:
        """A change in an agent that can be asked is noticed. Any other needs `end_version`."""
        if self.leader and probe and self.watched and self.watched.changed():
            self.version += 1

    def publish(self) -> None:
        """Makes the agent, as it is now, the witness."""
        fits = self.watched and self._kind in (None, "recurrent" if self.watched.remembers else None)
        if self.leader and fits and self.watched and not self.link.stopped:
            self._ask("the witness was not updated", self._publish, self.watched)

    def pause(self, finished: bool = False) -> None:
        """The process may now end without running its exit handlers. With `finished`, training has ended for now."""
        self.flush()
        if self.watched and self.watched.affordable():
            self.publish()
        if finished:
            self.link.pause()
        # However slow the server, all these waits add up to a second.
        start = time.monotonic()
        self.link.wait_until_sent(start + self._patience)
        self._patience = max(0, self._patience - (time.monotonic() - start))

    def finish(self, interrupted: bool = False) -> None:
        """Queues the last steps and the last policy, and waits for nothing."""
        if not self.closed:
            self.closed = True
            self.flush()
            self.publish()
            self.watched = self.model = None
            self.link.finish(interrupted)

    def _set_aside(self) -> None:
        """The rows so far get no further outputs."""
        if self._options.keys() & {"outcomes", "captions", "mask"}:
            # The user's functions may read the agent, so they are called before it changes.
            self.settle(None)
        else:
            self._versions += [self.version] * (len(self._fresh) - len(self._versions))

    def _ask(self, consequence: str, work: Callable[..., None], *arguments: Any) -> None:
        if not self._shield(consequence, work, *arguments):
            self._faults += 1
            if self._faults >= _MOST_FAULTS:
                self.watched = None

    def _publish(self, watched: Watched) -> None:
        self.count_version()
        watched.publish(self.link, self.version)

    def _label(self, fresh: list[Steps], labeller: Labeller | None, probe: bool, versions: list[int]) -> None:
        steps = join(fresh)
        steps.policies = np.repeat(np.array(versions, np.uint32), [len(each) for each in fresh]) if versions else None
        if (steps.episodes == SKIPPED).any():
            steps = steps.take(np.flatnonzero(steps.episodes != SKIPPED))
        if len(steps):
            self._ask(NO_OUTPUTS, self._add_outputs, steps, labeller, probe)
            self._shield("steps are recorded without your outcomes or captions", self._annotate, steps)
            self._shield("steps are recorded without your masks", self._add_masks, steps)
            if steps.policies is None:
                steps.policies = np.full(len(steps), self.version, np.uint32)
            self._labelled.append(steps)

    def _add_outputs(self, steps: Steps, labeller: Labeller | None, probe: bool) -> None:
        if self.watched and self.has_outputs and not np.isnan(steps.outputs.get("value", np.nan)).any():
            self.watched.try_out(steps.observations)
            labeller = None
        for name, computed in (self._outputs_by(labeller, steps) if labeller else {}).items():
            given = steps.outputs.get(name)
            steps.outputs[name] = computed if given is None else np.where(np.isnan(given), computed, given)
        self.count_version(probe)

    def _outputs_by(self, labeller: Labeller, steps: Steps) -> Outputs:
        if self.watched and self.watched.remembers:
            self.watched.try_out(steps.observations)
        if not (self.watched and self.watched.needs_states):
            return labeller(steps.observations)
        self._states = self._states or EpisodeStates(cast(Recurrent, self.watched.agent).size)
        with self.allowance:
            return self._states.label(labeller, steps, self.allowance.left())

    def _add_masks(self, steps: Steps) -> None:
        if "mask" in self._options and "mask" not in steps.outputs:
            steps.outputs["mask"] = np.array(self.link.adapter("mask", steps.observations), np.uint8)

    def _annotate(self, steps: Steps) -> None:
        outcomes, caption = self._options.get("outcomes", {}), self._options.get("captions")
        if outcomes or caption:
            leaves = [leaf.copy() for leaf in steps.observations]
            for name, outcome in outcomes.items():
                column = rows_of(f'the outcome "{name}"', outcome(self.layout.join(leaves)), len(steps), (1,))
                steps.custom[name] = column
            for row in range(len(steps) if caption else 0):
                if caption and (text := caption(self.layout.join(leaf[row] for leaf in leaves))):
                    steps.captions.setdefault(row, text)
        steps.captions = {row: str(text)[:_CAPTION_LENGTH] for row, text in steps.captions.items()}

    def _send(self, labelled: list[Steps]) -> None:
        steps = join(labelled)
        # One vector step of a wide run can be larger than a message.
        pieces = max(-(-len(steps) // BATCH_STEPS), len(steps) // self._most_rows)
        for piece in [steps] if pieces == 1 else map(steps.take, np.array_split(np.arange(len(steps)), pieces)):
            self.link.outbox.put(batch_of(piece))
