"""Which run a name means. Several agents may have asked for it, and the user means their own, or the latest."""

import time

from . import lifetime
from .errors import ElsewiseError, say
from .identity import RunName
from .transport.address import folder_of
from .transport.link import Link
from .transport.server import Server

_RECONNECT_SECONDS = 5


def find_run(
    name: str | None, url: str | None, token: str | None, exact: bool, runs: str | None
) -> tuple[Server, RunName, Link | None]:
    """The run's server and name, and this process's link to it, if it has one."""
    exact = exact or isinstance(name, RunName)
    link = None if url else _own_link(name, exact)
    if link and runs and link.route.runs != runs:
        link = None
    if link and link.address:
        return (
            Server(link.options.get("url"), token or link.options.get("token"), link.address.runs),
            RunName(link.run),
            link,
        )
    if link and not exact:
        why = f"the server refused it: {link.refusal}" if link.refusal else "no server was reached"
        raise ElsewiseError(
            f'this process recorded "{link.asked_name}" to {link.outbox.spool.path} only, because {why}. '
            "To ask about a run that the server has, use connect(name, exact=True)",
            "not_found",
        )

    server = Server(url, token, runs or folder_of(name))
    known = server.runs()
    meant = [run for run in known if name in (None, run["name"], None if exact else run.get("asked_name"))]
    if not meant:
        server.close()
        missing = f'there is no run "{name}"; the server has {[run["name"] for run in known[:10]]}'
        raise ElsewiseError(missing if name else f"the server at {server.address.url} has no runs", "not_found")
    latest = max(meant, key=lambda run: run.get("updated") or 0)["name"]
    if name and latest != name:
        say(f'"{latest}" is the latest run that was recorded as "{name}"; for the first, pass exact=True')
    return server, RunName(latest), None


def _own_link(name: str | None, exact: bool) -> Link | None:
    for link in reversed(lifetime.links_begun()):
        link.tried.wait(60)
        if name is None or name == link.run or (name == link.asked_name and not exact):
            # A server that has only just been started is found at the link's next try.
            deadline = time.monotonic() + _RECONNECT_SECONDS
            while not (link.address or link.refusal or link.over or exact) and time.monotonic() < deadline:
                time.sleep(0.05)
            return link
    return None
