"""`python -m elsewise FILE...` sends spools to the server, into the runs that they were meant for."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

import msgpack

from .errors import ElsewiseError
from .transport.server import Server
from .transport.wire import MESSAGE_BYTES, Message, raise_if_error, unpack


def deliver(path: Path, companions: dict[str, str] | None = None, runs: str | None = None) -> str:
    """Returns the run's name. The server ignores the batches that it already has, so this may be repeated.

    Spools of the first release name no agent. One with both steps and policies is an agent's only one. Others, such
    as those of RLlib's driver and workers, share the agent that `companions` has for their run.
    """
    server, run = Server(runs=runs), ""
    with server.reporting(), server.connect() as connection:
        for message in _messages_in(path):
            if message["type"] == "open" and "agent" not in message:
                alone = {"steps", "policy"} <= {each["type"] for each in _messages_in(path)}
                shared = {} if alone or companions is None else companions
                message["agent"] = {"id": shared.setdefault(message.get("run", ""), message.get("producer", ""))}
            connection.send(msgpack.packb(message))
            reply = raise_if_error(unpack(connection.recv()))
            if reply["type"] == "stop":
                raise ElsewiseError(reply["message"], "limit")
            run = run or reply["result"]["run"]
    return run


def _messages_in(path: Path) -> Iterator[Message]:
    with path.open("rb") as file:
        # Extension types stay as they are, and a message that is cut off ends the file.
        for index, message in enumerate(msgpack.Unpacker(file, max_buffer_size=2 * MESSAGE_BYTES)):
            if not isinstance(message, dict) or "type" not in message or (index == 0) != (message["type"] == "open"):
                raise ElsewiseError("it is not a spool")
            yield message


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m elsewise", description=__doc__)
    parser.add_argument("spools", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--runs", metavar="FOLDER", help="the folder of runs that they belong in")
    arguments = parser.parse_args()
    companions: dict[str, str] = {}
    for path in arguments.spools:
        try:
            run = deliver(path, companions, arguments.runs)
        except (ElsewiseError, OSError, ValueError) as error:
            sys.exit(f"error: {path}: {getattr(error, 'strerror', None) or str(error) or 'it is not a spool'}")
        print(f'{path} is delivered to the run "{run}", and can be deleted', file=sys.stderr)


if __name__ == "__main__":
    main()
