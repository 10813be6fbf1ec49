"""Drivers and example explanations for a framework's own logger. A thread asks for them, so training never waits."""

import threading
import time
from typing import Any

from .client import Run
from .errors import ElsewiseError, Shield
from .goals import down, up
from .transport.link import Link
from .transport.server import Server

Entries = dict[str, float | str]

REST_SECONDS = 60.0
"""Between one survey's end and the next one's start."""
LAST_SECONDS = 120.0
"""The longest wait for the final policy's findings, once training has ended."""
_ASK_SECONDS = 600.0
_MOST_DRIVERS = 10


class Findings:
    """Entries are named "elsewise/OUTCOME/drivers/FEATURE", for a share, and "elsewise/OUTCOME/up", for a sentence."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._shield = Shield()
        self._thread: threading.Thread | None = None
        self._found: list[Entries] = []
        self._logged: set[str] = set()
        self._due = 0.0

    def take(self) -> Entries:
        """What has come since the last call."""
        if self._link.online and time.monotonic() >= self._due:
            self._start()
        return self._found.pop(0) if self._found else {}

    def last(self) -> Entries:
        """For when training has ended. A survey that is under way may be of an earlier policy, so it asks again."""
        if self._link.online:
            self._start(final=True).join(LAST_SECONDS)
        found, self._found = self._found, []
        return found[-1] if found else {}

    def _start(self, final: bool = False) -> threading.Thread:
        self._due = float("inf")
        self._thread = threading.Thread(target=self._survey, args=[final], name="elsewise findings", daemon=True)
        self._thread.start()
        return self._thread

    def _survey(self, final: bool) -> None:
        self._shield("drivers were not logged", self._ask, final)
        self._due = time.monotonic() + REST_SECONDS

    def _ask(self, final: bool) -> None:
        address = self._link.address
        assert address
        # With the link, the first question waits until the model has learned the newest policy.
        with Run(Server(address.url, address.token), self._link.run, self._link if final else None) as run:
            try:
                entries = self._drivers(run) | _examples(run)
            except ElsewiseError as error:
                # The link reports a lost server itself.
                if error.code == "unavailable":
                    return
                raise
        if threading.current_thread() is self._thread:
            self._found.append(entries)

    def _drivers(self, run: Run) -> Entries:
        shares: dict[str, list[dict[str, Any]]] = {}
        for row in run.drivers(_ASK_SECONDS):
            if row["policy"] is None:
                shares.setdefault(row["outcome"], []).append(row)
        entries: Entries = {
            f"elsewise/{outcome}/drivers/{row['name']}": float(row["share"])
            for outcome, rows in shares.items()
            for row in sorted(rows, key=lambda row: -row["share"])[:_MOST_DRIVERS]
        }
        # A curve that just stopped would seem to stay at its last share.
        self._logged |= set(entries)
        return dict.fromkeys(self._logged, 0.0) | entries


def _examples(run: Run) -> Entries:
    """What would move each outcome away from its most extreme moments."""
    entries: Entries = {}
    for moment in run.highlights(timeout=_ASK_SECONDS):
        goal = (up if moment["side"] == "low" else down)(moment["outcome"])
        name = f"elsewise/{moment['outcome']}/{goal['direction']}"
        if moment["outcome"] in ("value", "confidence", "riskiness") and name not in entries:
            answer = run.explain(step=moment["step"], goals=[goal], timeout=_ASK_SECONDS)
            entries[name] = f"Step {moment['step']}: {answer.text}"
    return entries
