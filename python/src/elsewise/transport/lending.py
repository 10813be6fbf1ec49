"""Lends a run something of this process: an adapter, for pictures and verdicts, or a simulator.

Each has a thread and a connection of its own, so that a slow picture holds up neither training nor its steps.
"""

import os
import socket
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress

from websockets.sync.client import ClientConnection

from ..adapter import Adapter
from ..errors import cause_of
from .address import Address
from .wire import Message, as_array, connected, disown, pack, raise_if_error, unpack

_POLL_SECONDS = 0.1
_loans: "weakref.WeakSet[Lender]" = weakref.WeakSet()


class Lender:
    def __init__(self, topic: Message, target: Callable[[], tuple[Address, str] | None]) -> None:
        """`target` gives the server and the run's name, when there is a server."""
        self.accepted = threading.Event()
        self.socket: socket.socket | None = None
        self._topic, self._target = topic, target
        self._ended = threading.Event()
        _loans.add(self)
        threading.Thread(target=self._keep_connected, name=f"elsewise {topic['topic']}", daemon=True).start()

    def end(self) -> None:
        self._ended.set()

    def handle(self, event: Message, connection: ClientConnection) -> None:
        raise NotImplementedError

    def disconnected(self) -> None:
        pass

    def _keep_connected(self) -> None:
        while not self._ended.is_set():
            # Whoever records or asks already reports a server that is lost.
            with suppress(Exception):
                if target := self._target():
                    self._serve(*target)
            self.accepted.clear()
            self.disconnected()
            self._ended.wait(_POLL_SECONDS)

    def _serve(self, address: Address, run: str) -> None:
        with connected(address) as connection:
            self.socket = connection.socket
            connection.send(pack({"type": "subscribe", "id": 0, "run": run, **self._topic}))
            while not self._ended.is_set():
                with suppress(TimeoutError):
                    message = raise_if_error(unpack(connection.recv(_POLL_SECONDS)))
                    self.accepted.set()
                    if message["type"] == "event":
                        self.handle(message["event"], connection)


class Loan(Lender):
    def __init__(self, adapter: Adapter, target: Callable[[], tuple[Address, str] | None]) -> None:
        self._adapter = adapter
        super().__init__({"topic": "adapter", "parts": adapter.parts}, target)

    def handle(self, event: Message, connection: ClientConnection) -> None:
        connection.send(self._answer(event))

    def _answer(self, call: Message) -> bytes:
        reply = {"type": "adapted", "call": call["call"]}
        try:
            observations = self._adapter.layout.typed(map(as_array, call["observations"]))
            return pack({**reply, "results": self._adapter(call["part"], observations)})
        except Exception as error:
            return pack({**reply, "error": cause_of(error)})


def _disown_all() -> None:
    for loan in _loans:
        disown(loan.socket)


if os.name == "posix":
    os.register_at_fork(after_in_child=_disown_all)
