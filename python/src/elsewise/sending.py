"""Steps that can wait for the server, unlike those of a training: all of them are stored, or it is an error."""

import time
from collections.abc import Iterable

from .errors import ElsewiseError
from .steps import Steps
from .stream import Stream

_CLOSE_SECONDS = 600


def send_all(stream: Stream, batches: Iterable[Steps]) -> str:
    """Finishes the run, and returns its name."""
    stream.link.tried.wait()
    try:
        for steps in batches:
            _wait_for_room(stream)
            stream.add(steps)
        _wait_for_room(stream)
    finally:
        stream.finish()
    stream.link.close(time.monotonic() + _CLOSE_SECONDS)
    if stream.link.outbox.dropped or stream.link.outbox.spool.size or stream.link.stopped:
        raise ElsewiseError(f'the run "{stream.link.run}" did not take all of the steps', "limit")
    return stream.link.run


def _wait_for_room(stream: Stream) -> None:
    while stream.link.online and stream.link.outbox.busy:
        time.sleep(0.005)
    if not stream.link.online:
        raise ElsewiseError(f'the server is not taking the run "{stream.link.run}"', "unavailable")
