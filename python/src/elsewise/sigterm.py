"""SIGTERM is how a cluster ends a job, and Python runs no exit handler for it."""

import os
import signal
import threading
import time
import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any

_DEFER_SECONDS = 5
_LONGEST_SECONDS = 20
# A handler runs between two instructions of the main thread. In these modules, that may be half way through a batch.
_BUSY_MODULES = tuple(
    f"{__package__}.{name}" for name in ("stream", "loop_stream", "transport.outbox", "transport.link")
)


class Handler:
    """Keeps what is unsent, and then lets the signal do what it would have done."""

    def __init__(self, save: Callable[[], None], end: Callable[[], None]) -> None:
        """`save` is for a process that may carry on, and `end` for one that is about to die."""
        self._save, self._end = save, end
        self._previous: Any = None
        self._received: float | None = None

    def install(self) -> None:
        if os.name != "posix" or threading.current_thread() is not threading.main_thread():
            return
        current = signal.getsignal(signal.SIGTERM)
        if current == signal.SIG_DFL or (callable(current) and self._previous is None):
            self._previous = current
            signal.signal(signal.SIGTERM, self)

    def remove(self) -> None:
        """A handler that was installed over this one may call it, so then it stays."""
        if threading.current_thread() is threading.main_thread() and self._is_installed():
            signal.signal(signal.SIGTERM, self._previous)
            self._previous = self._received = None

    def __call__(self, number: int, frame: FrameType | None) -> None:
        busy = any(each.f_globals.get("__name__") in _BUSY_MODULES for each, _ in traceback.walk_stack(frame))
        previous = self._previous
        if callable(previous) or not self._is_installed():
            # The program's own handler decides whether it ends.
            if not busy:
                self._save()
            if callable(previous):
                previous(number, frame)
            return
        self._received = self._received or time.monotonic()
        if busy and time.monotonic() < self._received + _DEFER_SECONDS:
            _send_after(0.01, signal.SIGTERM)
            return
        # A job often gets it twice: from the scheduler, and from a wrapper that passes it on.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        _send_after(_LONGEST_SECONDS, signal.SIGKILL)
        try:
            self._end()
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            os.kill(os.getpid(), signal.SIGTERM)

    def _is_installed(self) -> bool:
        return signal.getsignal(signal.SIGTERM) is self


def _send_after(seconds: float, number: int) -> None:
    timer = threading.Timer(seconds, os.kill, (os.getpid(), number))
    timer.daemon = True
    timer.start()
