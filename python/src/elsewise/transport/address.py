"""Finds the server. Each project has its own, unless the user has started one."""

import hmac
import http.client
import json
import os
import secrets
import sys
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, quote, urlsplit

from ..errors import ElsewiseError

_PROOF_SECONDS = 10

Announcement = dict[str, Any]


@dataclass(frozen=True)
class Address:
    url: str
    token: str = field(repr=False)
    runs: str | None = None
    """The folder of runs, for a server on this machine."""
    project: bool = False
    """The plugin started it, and may start it again."""

    def link(self, run: str, token: bool = False) -> str:
        """One with the token is for a browser, and never for a log."""
        return f"{self.url}/#{f'token={quote(self.token)}&' if token else ''}run={quote(run, safe='')}"


def state_folder() -> Path:
    return Path(os.environ.get("ELSEWISE_HOME") or Path.home() / ".elsewise")


def as_file_name(text: str) -> str:
    """The server's file names are UTF-8, while Python's are in the locale's encoding."""
    return os.fsdecode(text.encode(errors="surrogateescape"))


def given_url(url: str | None) -> str | None:
    return (url or os.environ.get("ELSEWISE_URL", "")).strip() or None


def given_runs(runs: "str | os.PathLike[str] | None") -> str | None:
    runs = runs or os.environ.get("ELSEWISE_RUNS")
    return os.path.realpath(Path(runs).expanduser()) if runs else None


def project_runs() -> str:
    """`runs` in the folder where the job was launched. Ray Tune and Hydra move each trial to a folder of its own."""
    launched = os.environ.get("TUNE_ORIG_WORKING_DIR", "")
    if hydra := sys.modules.get("hydra.utils"):
        with suppress(ValueError):
            launched = hydra.get_original_cwd()
    try:
        return os.path.realpath(Path(launched, "runs"))
    except OSError:
        # The working folder has been deleted.
        return str(state_folder() / "runs")


def find(
    url: str | None = None, token: str | None = None, runs: str | None = None, project: str | None = None
) -> Address | None:
    """With `runs`, only a local server of that folder will do, so that no run is split between two.

    Without, it is the server of the `project` folder, or else the newest that the user started.
    """
    servers = _announced()
    if not (url := given_url(url)):
        folder = runs or project or project_runs()
        own = [each for each in servers if each["runs"] == folder]
        return _genuine(own if runs else own + [each for each in servers if not each.get("project")])
    split = urlsplit(url if "://" in url else f"http://{url}")
    url = f"{split.scheme}://{split.netloc}{split.path.rstrip('/').removesuffix('/v1')}"
    in_link = parse_qs(f"{split.query}&{split.fragment}").get("token", [""])[0]
    if token := (token or in_link or os.environ.get("ELSEWISE_TOKEN", "")).strip():
        return Address(url, token)
    return _genuine([each for each in servers if each["url"] == url]) or Address(url, "")


def folder_of(run: str | None) -> str | None:
    """For a question: the folder that holds this run, or any run. Another project's comes last."""
    servers, own = _announced(), project_runs()
    served = [each["runs"] for each in servers]
    started = [each["runs"] for each in servers if not each.get("project")]
    for folder in map(Path, [*([own] if own in served else []), *started, own, *served]):
        if (folder / as_file_name(run) / "run.json").exists() if run else any(folder.glob("[!.]*/run.json")):
            return str(folder)
    return None


def _announced() -> list[Announcement]:
    """Newest first."""
    servers = []
    for path in (state_folder() / "servers").glob("*.json"):
        with suppress(OSError, ValueError, KeyError):
            server = json.loads(path.read_bytes())
            # Fails for a dead process and for another user's. On Windows the same call would interrupt the process.
            if os.name == "posix":
                os.kill(server["pid"], 0)
            servers.append(server | {"runs": os.path.realpath(as_file_name(server["runs"]))})
    return sorted(servers, key=lambda server: -server["started"])


def _genuine(servers: list[Announcement]) -> Address | None:
    """A killed server leaves its file, and its process id and its port may since have gone to other programs."""
    for server in servers:
        with suppress(OSError):
            token = (state_folder() / "token").read_text("utf-8").strip()
            if _knows(server["url"], token):
                return Address(server["url"], token, server["runs"], server.get("project", False))
    return None


def _knows(url: str, token: str) -> bool:
    split, nonce = urlsplit(url), secrets.token_hex(16)
    proof = hmac.new(token.encode(), f"{split.port} {nonce}".encode(), "sha256").hexdigest().encode()
    try:
        with closing(http.client.HTTPConnection(split.netloc, timeout=_PROOF_SECONDS)) as connection:
            connection.request("GET", f"/proof?nonce={nonce}")
            return connection.getresponse().read(len(proof)) == proof
    except TimeoutError:
        # It may only be busy, and then no other server may take its runs.
        raise ElsewiseError(f"the server at {url} does not answer", "unavailable") from None
    except http.client.HTTPException:
        return False
