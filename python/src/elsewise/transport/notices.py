"""What a producer tells the user about where its steps go."""

import shlex
from pathlib import Path

from ..errors import cause_of
from .address import Address
from .route import NoServer, Route


def recording(address: Address, run: str, asked_name: str) -> str:
    """Job logs and notebooks are shared and kept, so the link has no token."""
    moved = "" if run == asked_name else f' as "{run}", since another agent has that name'
    if not address.runs:
        return f"recording to {address.link(run)}{moved}"
    viewer = f"Watch at {address.link(run)} (`elsewise link` adds the token for a new browser)"
    return f"recording to {Path(address.runs, run)}{moved}. {viewer}"


def unreachable(error: Exception, lost: Address | None) -> str:
    if lost:
        return f"lost the server at {lost.url}, and will keep trying."
    if isinstance(error, NoServer):
        return "no server is running. Run `elsewise serve`, or set ELSEWISE_URL."
    return f"cannot reach the server ({cause_of(error)}), and will keep trying."


def undelivered(spool: Path, address: Address) -> str:
    runs = f" --runs {shlex.quote(address.runs)}" if address.runs else ""
    return f"the server did not get everything. To send the rest: python -m elsewise {shlex.quote(str(spool))}{runs}"


def unsent(spool: Path, run: str, tag: str, route: Route, refused: bool) -> str:
    """`tag` is the agent's. The pattern takes in the spools of its other producers."""
    folder, stem = Path(route.runs or route.project), f"{run}-{tag}"
    paths = shlex.quote(str(spool.with_name(stem))) + "-????????.elsewise"
    out = folder / (stem if refused or (folder / run).exists() else run)
    return f"to load what was recorded: elsewise import {paths} --out {shlex.quote(str(out))}"
