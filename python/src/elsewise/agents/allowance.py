"""Keeps work that training can do without to a small share of its time."""

import time

SHARE = 0.05
"""Of the training thread's processor time, which other programs on a busy machine do not change."""
WALL_SHARE = 0.01
"""For a loop that mostly waits for its environment."""
HEAD_START_SECONDS = 0.25


class Allowance:
    """What is done inside `with` counts against it."""

    def __init__(self, share: float | None = None) -> None:
        self._share = share
        self._since, self._used_before = time.monotonic(), time.thread_time()
        self._spent = self._entered = 0.0
        self._depth = 0

    def left(self) -> bool:
        used = time.thread_time() - self._used_before
        earned = max((self._share or SHARE) * used, WALL_SHARE * (time.monotonic() - self._since))
        return self._spent < HEAD_START_SECONDS + earned

    def __enter__(self) -> None:
        self._depth += 1
        if self._depth == 1:
            self._entered = time.thread_time()

    def __exit__(self, *error: object) -> None:
        self._depth -= 1
        if self._depth == 0:
            self._spent += time.thread_time() - self._entered
