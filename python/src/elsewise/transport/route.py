"""Which server a producer records to. Once a run has begun in one folder, it must not continue in another."""

import time

from ..options import Options
from .address import Address, find, given_runs, project_runs
from .launch import start_server

_MOST_STARTS = 3


class NoServer(Exception):
    """None is running on this machine, and none could be started."""


class Route:
    def __init__(self, options: Options, may_start: bool) -> None:
        """Notes the working folder now, since the script may leave it."""
        self.runs = given_runs(options.get("runs"))
        """The folder that the run must go to, once that is settled."""
        self.project = project_runs()
        self._started: float | None = 0
        self._given = options.get("url"), options.get("token")
        self._starts_left = _MOST_STARTS if may_start else 0

    @property
    def last_start(self) -> float:
        """When a server was last seen to be starting."""
        return time.monotonic() if self._started is None else self._started

    def locate(self) -> Address:
        address = find(*self._given, self.runs, self.project) or self._start()
        if not address:
            raise NoServer
        return address

    def settle(self, address: Address) -> None:
        """The run has begun there. A server that the user started is the user's to start again."""
        self.runs = address.runs
        if not address.project:
            self._starts_left = 0

    def _start(self) -> Address | None:
        if not self._starts_left:
            return None
        self._started = None
        try:
            address = start_server(self.runs or self.project)
        finally:
            self._started = time.monotonic()
        self._starts_left = self._starts_left - 1 if address else 0
        return address
