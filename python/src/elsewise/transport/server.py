"""An observer's side of the protocol: requests and subscriptions."""

import math
import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, Generic, TypeVar

from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection

from ..errors import ElsewiseError, cause_of, say
from .address import Address, find, given_runs, project_runs
from .launch import start_server
from .wire import Message, connected, pack, raise_if_error, unpack

Event = TypeVar("Event")

_IN_FLIGHT = 256
_NO_SERVER = "no server is running: run `elsewise serve`, or set ELSEWISE_URL"


class Server:
    """Keeps one connection for requests. Use one for each thread."""

    def __init__(
        self, url: str | None = None, token: str | None = None, runs: "str | os.PathLike[str] | None" = None
    ) -> None:
        """`runs` is the folder whose server it must be, unless a `url` is given."""
        self._given = url, token
        self._stack = ExitStack()
        self._connection: ClientConnection | None = None
        folder = given_runs(runs)
        address = find(url, token, folder) or start_server(folder or project_runs())
        if not address:
            raise ElsewiseError(_NO_SERVER, "unavailable")
        self.address: Address = address

    def runs(self) -> list[dict[str, Any]]:
        return self.request({"type": "runs"})  # type: ignore[no-any-return]

    def request(self, message: Message, timeout: float | None = None) -> Any:
        return self.requests([message], timeout)[0]

    def requests(self, messages: list[Message], timeout: float | None = None) -> list[Any]:
        """Many are under way at once, so that the server can batch them."""
        if self._connection:
            try:
                return self._exchange(messages, timeout)
            except ElsewiseError as error:
                # The server may have restarted since the last request.
                if error.code != "unavailable":
                    raise
        return self._exchange(messages, timeout)

    def _exchange(self, messages: list[Message], timeout: float | None) -> list[Any]:
        results: dict[int, Any] = {}
        sent = 0
        try:
            with self.reporting():
                connection = self._connection = self._connection or self._stack.enter_context(self.connect())
                while len(results) < len(messages):
                    while sent < min(len(messages), len(results) + _IN_FLIGHT):
                        connection.send(pack({**messages[sent], "id": sent}))
                        sent += 1
                    reply = raise_if_error(_receive(connection, timeout))
                    results[reply["id"]] = reply.get("result")
        except BaseException:
            # Closing cancels what is still under way, and keeps its replies from the next request.
            self.close()
            raise
        return [results[index] for index in range(len(messages))]

    def close(self) -> None:
        self._connection = None
        self._stack.close()

    def connect(self) -> Any:
        runs = self.address.runs
        address = find(*self._given, runs) or (start_server(runs) if runs and self.address.project else None)
        if not address:
            raise ElsewiseError(f"cannot reach {self.address.url}: {_NO_SERVER}", "unavailable")
        self.address = address
        return connected(self.address)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except (OSError, WebSocketException) as error:
            raise ElsewiseError(f"cannot reach {self.address.url}: {cause_of(error)}", "unavailable") from None


class Subscription(Generic[Event]):
    """An iterator of events, on a connection of its own that is renewed if the server restarts."""

    def __init__(
        self, server: Server, topic: Message, read: Callable[[Any], Event], timeout: float | None, is_job: bool = False
    ) -> None:
        """A job's newest event says everything. It is not renewed, since what ended it may do so again."""
        self._is_job = is_job
        self._server, self._topic, self._read, self._timeout = server, topic, read, timeout
        self._stack = ExitStack()
        self._connection: ClientConnection | None = None
        with server.reporting():
            self._subscribe()

    def _subscribe(self) -> ClientConnection:
        self.close()
        connection: ClientConnection = self._stack.enter_context(self._server.connect())
        connection.send(pack({**self._topic, "type": "subscribe", "id": 0}))
        raise_if_error(_receive(connection, self._timeout))
        self._connection = connection
        return connection

    def __iter__(self) -> "Subscription[Event]":
        return self

    def __next__(self) -> Event:
        start = time.monotonic()
        while True:
            try:
                with self._server.reporting():
                    message = raise_if_error(_receive(self._connection or self._subscribe(), self._timeout))
            except ElsewiseError as error:
                is_late = time.monotonic() - start > (self._timeout or math.inf)
                if error.code != "unavailable" or is_late or self._is_job:
                    raise
                self.close()
                time.sleep(0.5)
            else:
                if message["lost"] and not self._is_job:
                    say(f"this subscriber fell behind, and missed {message['lost']} events")
                return self._read(message["event"])

    def close(self) -> None:
        self._connection = None
        self._stack.close()

    def __enter__(self) -> "Subscription[Event]":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def _receive(connection: ClientConnection, timeout: float | None) -> Message:
    try:
        return unpack(connection.recv(timeout))
    except TimeoutError:
        raise ElsewiseError(f"the server sent nothing for {timeout:g} seconds", "cancelled") from None
