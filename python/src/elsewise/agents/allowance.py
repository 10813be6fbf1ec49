"""Keeps work that training can do without to a small share of the training thread's time."""

import time

SHARE = 0.05
HEAD_START_SECONDS = 0.25


class Allowance:
    """What is done inside `with` counts against it."""

    def __init__(self) -> None:
        self._since = time.perf_counter()
        self._spent = self._entered = 0.0

    def left(self) -> bool:
        return self._spent < HEAD_START_SECONDS + SHARE * (time.perf_counter() - self._since)

    def __enter__(self) -> None:
        self._entered = time.perf_counter()

    def __exit__(self, *error: object) -> None:
        self._spent += time.perf_counter() - self._entered
