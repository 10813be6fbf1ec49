"""Finds the server, or starts one."""

import json
import os
import shutil
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, quote, urlsplit

from ..errors import say

_START_SECONDS = 30
_starting = threading.Lock()


@dataclass(frozen=True)
class Address:
    url: str
    token: str = field(repr=False)
    runs: str | None = None
    """The folder of runs, for a server on this machine."""

    def link(self, run: str) -> str:
        """A token that the user supplied stays out of the job's log."""
        return f"{self.url}/#{f'token={self.token}&' if self.runs else ''}run={quote(run, safe='')}"


def state_folder() -> Path:
    return Path(os.environ.get("ELSEWISE_HOME") or Path.home() / ".elsewise")


def given_url(url: str | None) -> str | None:
    return (url or os.environ.get("ELSEWISE_URL", "")).strip() or None


def find(url: str | None = None, token: str | None = None, runs: str | None = None) -> Address | None:
    """With `runs`, only a local server of that folder will do, so that no run is split between two."""
    servers = _local_servers()
    if not (url := given_url(url)):
        server = next((each for each in servers if runs in (None, each["runs"])), None)
        return Address(server["url"], _local_token(), server["runs"]) if server else None
    split = urlsplit(url if "://" in url else f"http://{url}")
    url = f"{split.scheme}://{split.netloc}{split.path.rstrip('/').removesuffix('/v1')}"
    in_link = parse_qs(f"{split.query}&{split.fragment}").get("token", [""])[0]
    if token := (token or in_link or os.environ.get("ELSEWISE_TOKEN", "")).strip():
        return Address(url, token)
    server = next((each for each in servers if each["url"] == url), None)
    return Address(url, _local_token(), server["runs"]) if server else Address(url, "")


def start_server() -> Address | None:
    """Runs `elsewise serve` in a session of its own, so that the results can be looked at after the job ends."""
    with _starting:
        command = shutil.which("elsewise")
        if (running := find()) or not command:
            return running
        state_folder().mkdir(0o700, parents=True, exist_ok=True)
        log = state_folder() / "serve.log"
        with os.fdopen(os.open(log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as output:
            server = subprocess.Popen(
                [command, "serve"], stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True
            )
        # Unless it is reaped, a server that dies would still look alive.
        threading.Thread(target=server.wait, name="elsewise server", daemon=True).start()
        say(f"started `elsewise serve` as process {server.pid}. It outlives this script; `kill {server.pid}` stops it")
        deadline = time.monotonic() + _START_SECONDS
        while not find() and server.returncode is None and time.monotonic() < deadline:
            time.sleep(0.05)
        if not (address := find()):
            say(f"`elsewise serve` did not start; see {log}")
        return address


def _local_token() -> str:
    return (state_folder() / "token").read_text().strip()


def _local_servers() -> list[dict[str, Any]]:
    servers = []
    for path in (state_folder() / "servers").glob("*.json"):
        with suppress(OSError, ValueError, KeyError):
            server = json.loads(path.read_text())
            # Fails for a dead process and for another user's, whose port must not be shown the token.
            # On Windows the same call would interrupt the process.
            if os.name == "posix":
                os.kill(server["pid"], 0)
            servers.append(server)
    return sorted(servers, key=lambda server: -server["started"])


def _forget_lock() -> None:
    global _starting
    _starting = threading.Lock()


if os.name == "posix":
    os.register_at_fork(after_in_child=_forget_lock)
