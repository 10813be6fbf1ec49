"""What becomes of open streams when the process exits or forks."""

import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from multiprocessing.util import Finalize
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .stream import Stream
    from .transport.link import Link

EXIT_SECONDS = 3.0
"""How long all streams together may wait for the server. What it has not taken by then is spooled."""

_streams: list["Stream"] = []


def adopt(stream: "Stream") -> None:
    if not _streams:
        # Unlike `atexit`, this also runs when a child of `multiprocessing` ends.
        Finalize(None, close_all, exitpriority=100)
    _streams[:] = [*(each for each in _streams if not each.link.over), stream]


def links_begun() -> list["Link"]:
    """Those of this process's latest runs, oldest first."""
    return [stream.link for stream in _streams if stream.leader]


@contextmanager
def closing(*streams: "Stream") -> Iterator[None]:
    """The streams are delivered while the block runs, and for what is then left of the time."""
    deadline = time.monotonic() + EXIT_SECONDS
    for stream in streams:
        stream.finish(deadline - 1)
    try:
        yield
    finally:
        for stream in streams:
            stream.link.close(deadline)


def closing_all() -> AbstractContextManager[None]:
    return closing(*_streams)


def close(*streams: "Stream") -> None:
    with closing(*streams):
        pass


def close_all() -> None:
    close(*_streams)


def _disown_all() -> None:
    for stream in _streams:
        stream.closed = stream.inherited = True
        stream.link.disown()
    _streams.clear()


if os.name == "posix":
    os.register_at_fork(after_in_child=_disown_all)
