"""The stream of one agent among others, where a move's reward and ending are known only once the others have moved."""

import numpy as np

from ..arrays import Leaves
from ..loop_stream import LoopStream
from ..steps import Steps, join


class MemberStream(LoopStream):
    """A move is added when it is made, so that the policy which made it labels it. It is sent once it is settled."""

    _open_turn: str | None = None

    def move(self, steps: Steps) -> None:
        self._open_turn = steps.turns[0]
        self.add(steps)

    def credit(self, reward: float, terminated: bool, truncated: bool) -> None:
        if steps := self._open_steps():
            steps.rewards[-1] += reward
            steps.terminations[-1], steps.truncations[-1] = terminated, truncated

    def conclude(self, final: Leaves | None = None) -> None:
        """Nothing more comes of the last move."""
        if final and (steps := self._open_steps()):
            steps.finals[len(steps) - 1] = final
        self._open_turn = None

    def _open_steps(self) -> Steps | None:
        """Those that end with the open move, unless it was dropped."""
        waiting = self._fresh or self._labelled
        is_open = self._open_turn and waiting and waiting[-1].turns.get(len(waiting[-1]) - 1) == self._open_turn
        return waiting[-1] if is_open else None

    def _send(self, labelled: list[Steps]) -> None:
        steps = join(labelled)
        last = len(steps) - 1
        if steps.turns[last] == self._open_turn and not self.closed:
            self._labelled = [steps.take(np.array([last]))]
            steps = steps.take(np.arange(last))
        if len(steps):
            super()._send([steps])
