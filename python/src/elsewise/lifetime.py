"""What becomes of open streams when the process exits, is terminated or forks."""

import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from multiprocessing.util import Finalize
from typing import TYPE_CHECKING

from . import sigterm

if TYPE_CHECKING:
    from .stream import Stream
    from .transport.link import Link

EXIT_SECONDS = 3.0
"""How long all streams together may wait for the server. What it has not taken by then is spooled."""
_LOCAL_EXIT_SECONDS = 60
"""The longest wait for a server on this machine that is starting, or is still taking steps."""

_streams: list["Stream"] = []
_handled: list[BaseException | None] = []
"""A training may run inside an `except` block, whose exception is no failure of the training."""


def adopt(stream: "Stream") -> None:
    if not _streams:
        # Unlike `atexit`, this also runs when a child of `multiprocessing` ends.
        Finalize(None, _at_exit, exitpriority=100)
    _streams[:] = [*(each for each in _streams if not each.link.over), stream]
    _handled[:] = [sys.exc_info()[1]]
    _sigterm.install()


def links_begun() -> list["Link"]:
    """Those of this process's latest runs, oldest first."""
    return [stream.link for stream in _streams if stream.leader]


@contextmanager
def closing(*streams: "Stream") -> Iterator[None]:
    """The streams are delivered while the block runs, and for what is then left of the time."""
    # As in `finally: env.close()`, on the way out of a training that has failed.
    failing = _is_failure(sys.exc_info()[1])
    for stream in streams:
        stream.finish(interrupted=failing)
    begun = time.monotonic()
    try:
        yield
    finally:
        _conclude(streams, begun, _LOCAL_EXIT_SECONDS)


def closing_all() -> AbstractContextManager[None]:
    return closing(*_streams)


def close(*streams: "Stream") -> None:
    with closing(*streams):
        pass


def close_all() -> None:
    close(*_streams)


def _is_failure(error: BaseException | None) -> bool:
    if isinstance(error, SystemExit):
        return bool(error.code)
    return not isinstance(error, GeneratorExit | None) and error not in _handled


def _conclude(streams: Sequence["Stream"], begun: float, longest: float) -> None:
    def is_awaited(stream: "Stream") -> bool:
        link, now = stream.link, time.monotonic()
        # A worker may be killed as soon as the usual wait is over.
        if not stream.leader or now > begun + longest:
            return not link.over and now < begun + EXIT_SECONDS
        return not link.over and now < max(begun, link.heard_locally) + EXIT_SECONDS

    try:
        while any(map(is_awaited, streams)):
            time.sleep(0.005)
    finally:
        for stream in streams:
            stream.link.close(0)
        if all(stream.link.over for stream in _streams):
            _sigterm.remove()


def _at_exit() -> None:
    # An interactive session keeps its last exception too, and outlives it.
    if _is_failure(getattr(sys, "last_value", None)) and not hasattr(sys, "ps1"):
        for stream in _streams:
            stream.finish(interrupted=True)
    close_all()


def _spool_all() -> None:
    """The steps come first, since the process may be killed while a policy is exported."""
    for stream in _streams:
        stream.flush()
        stream.link.outbox.spill()
    for stream in _streams:
        stream.publish()
        stream.link.outbox.spill(with_policy=True)


def _terminate() -> None:
    _spool_all()
    for stream in _streams:
        stream.finish(interrupted=True)
    _conclude(_streams, time.monotonic(), 0)


def _disown_all() -> None:
    for stream in _streams:
        stream.closed = stream.inherited = True
        stream.link.disown()
    _streams.clear()
    _sigterm.remove()


_sigterm = sigterm.Handler(save=_spool_all, end=_terminate)

if os.name == "posix":
    os.register_at_fork(after_in_child=_disown_all)
