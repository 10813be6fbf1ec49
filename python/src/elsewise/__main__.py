"""`python -m elsewise FILE...` sends spools to the server, into the runs that they were meant for."""

import argparse
import sys
from pathlib import Path

import msgpack

from .errors import ElsewiseError
from .transport.server import Server
from .transport.wire import MESSAGE_BYTES, raise_if_error, unpack


def deliver(path: Path) -> None:
    """The server ignores the batches that it already has, so this may be repeated."""
    server = Server()
    with path.open("rb") as file, server.reporting(), server.connect() as connection:
        # Extension types stay as they are, and a message that is cut off ends the file.
        messages = msgpack.Unpacker(file, max_buffer_size=2 * MESSAGE_BYTES)
        for index, message in enumerate(messages):
            if not isinstance(message, dict) or (index == 0) != (message.get("type") == "open"):
                raise ElsewiseError("it is not a spool")
            connection.send(msgpack.packb(message))
            reply = raise_if_error(unpack(connection.recv()))
            if reply["type"] == "stop":
                raise ElsewiseError(reply["message"], "limit")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m elsewise", description=__doc__)
    parser.add_argument("spools", nargs="+", type=Path, metavar="FILE")
    for path in parser.parse_args().spools:
        try:
            deliver(path)
        except (ElsewiseError, OSError, ValueError) as error:
            sys.exit(f"error: {path}: {getattr(error, 'strerror', None) or str(error) or 'it is not a spool'}")
        print(f"{path} is delivered, and can be deleted", file=sys.stderr)


if __name__ == "__main__":
    main()
