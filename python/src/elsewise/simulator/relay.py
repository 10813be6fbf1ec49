"""The command's one Ray driver. It starts workers on the cluster, and passes the bytes of all of them along."""

import os
import sys
import threading
from contextlib import suppress
from functools import partial

import numpy as np

from ..errors import ElsewiseError
from .channel import Channel, Message
from .cluster import Cluster, RayWorker


def relay(channel: Channel) -> None:
    settings = channel.receive()
    cluster = Cluster(settings["address"], settings["workers"])
    workers: dict[int, RayWorker] = {}
    sending = threading.Lock()

    def report(number: int, output: Message) -> None:
        if "gone" in output:
            workers.pop(number, None)
        else:
            output = {"bytes": np.frombuffer(output["bytes"], np.uint8)}
        with sending:
            channel.send({"type": "output", "worker": number, **output})

    while True:
        request = channel.receive()
        number = request["worker"]
        if request["type"] == "start":
            workers[number] = cluster.start(None, partial(report, number))
        elif (worker := workers.get(number)) and request["type"] == "kill":
            worker.kill()
        elif worker:
            worker.write(request["bytes"].tobytes() if "bytes" in request else None)


def main() -> None:
    # What Ray prints must not mix with the messages.
    channel = Channel(0, os.dup(1))
    os.dup2(2, 1)
    try:
        with suppress(EOFError, BrokenPipeError):
            relay(channel)
    except ElsewiseError as error:
        channel.send({"type": "error", "message": str(error)})
        sys.exit(1)


if __name__ == "__main__":
    main()
