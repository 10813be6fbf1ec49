"""Starts a worker that reads requests from standard input and answers on standard output."""

import os
import signal
import sys


def guard(lifeline: int) -> None:
    """Leaves a process behind that ends this one and all of its own, even if they hang and the command is killed.

    The command never writes to the lifeline, so that pipe reads as ended exactly when the command is gone.
    """
    if os.fork() > 0:
        os.close(lifeline)
        return
    os.closerange(0, 3)
    os.read(lifeline, 1)
    os.killpg(0, signal.SIGKILL)


def main() -> None:
    lifeline = os.environ.pop("ELSEWISE_LIFELINE", None)
    if sys.platform != "win32" and lifeline and os.getpgrp() == os.getpid():
        guard(int(lifeline))
    # What the environment prints or reads must not mix with the messages.
    reading, writing = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    from .channel import Channel
    from .worker import serve

    serve(Channel(reading, writing))
    # Nothing is left to save, and unloading the environment's libraries is slow.
    os._exit(0)


main()
