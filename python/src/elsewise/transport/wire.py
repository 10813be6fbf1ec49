"""The protocol's messages as bytes, and a socket that carries them."""

import os
import re
import socket
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import msgpack
import numpy as np
from websockets.exceptions import InvalidStatus, InvalidURI
from websockets.sync.client import ClientConnection, connect

from ..arrays import copy_of
from ..errors import ElsewiseError
from ..steps import Steps
from .address import Address

Message = dict[str, Any]

MESSAGE_BYTES = 64 << 20
BATCH_STEPS = 1 << 16

# By extension type. Bytes are plain `bin`.
_ELEMENTS = [None, *map(np.dtype, ["<i1", "<u2", "<i2", "<u4", "<i4", "<u8", "<i8", "<f4", "<f8"])]
_CODES = {(dtype.kind, dtype.itemsize): code for code, dtype in enumerate(_ELEMENTS) if dtype is not None}


def pack(message: Message) -> bytes:
    """A key whose value is None is left out. An array travels flat."""
    return msgpack.packb(_present(message), default=_packable)  # type: ignore[no-any-return]


def unpack(data: bytes | str) -> Message:
    def tensor(code: int, payload: bytes) -> Any:
        return np.frombuffer(payload, _ELEMENTS[code])

    return msgpack.unpackb(data, ext_hook=tensor)  # type: ignore[no-any-return]


def as_array(tensor: Any) -> Any:
    return np.frombuffer(tensor, np.uint8) if isinstance(tensor, bytes) else tensor


def batch_of(steps: Steps) -> Message:
    ends = sorted(steps.finals)
    finals = [np.concatenate(leaf) for leaf in zip(*(steps.finals[row] for row in ends), strict=True)]
    return _present(
        {
            "count": len(steps),
            "observations": steps.observations,
            "actions": steps.actions,
            "rewards": steps.rewards,
            "terminations": steps.terminations,
            "truncations": steps.truncations,
            "episodes": steps.episodes.astype(np.uint32),
            "times": steps.times.astype(np.uint32),
            "policies": steps.policies,
            "seeds": steps.seeds,
            "starts": [steps.starts.get(row) for row in range(len(steps))] if steps.starts else None,
            "turns": [steps.turns.get(row) for row in range(len(steps))] if steps.turns else None,
            "outputs": steps.outputs,
            "custom": steps.custom,
            "captions": [steps.captions.get(row) for row in range(len(steps))] if steps.captions else None,
            "finals": {"rows": np.array(ends, np.uint32), "observations": finals} if ends else None,
        }
    )


def _present(message: Message) -> Message:
    return {key: value for key, value in message.items() if value is not None}


def _packable(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    array = value if isinstance(value, np.ndarray) and value.dtype != np.float16 else copy_of(value)
    if array.ndim == 0:
        return array.item()
    code = _CODES.get((array.dtype.kind, array.itemsize))
    return msgpack.ExtType(code, array.astype(_ELEMENTS[code], copy=False).tobytes()) if code else array.tobytes()


def raise_if_error(message: Message) -> Message:
    if message["type"] == "error":
        raise ElsewiseError(message["message"], message["code"])
    return message


def disown(inherited: socket.socket | None) -> None:
    """In a forked child, whose copy of a socket would keep a dead parent's connection alive."""
    if inherited and (descriptor := inherited.detach()) >= 0:
        os.close(descriptor)


@contextmanager
def connected(address: Address) -> Iterator[ClientConnection]:
    """A socket that the server has greeted."""
    try:
        with connect(
            re.sub("^http", "ws", address.url) + "/v1",
            additional_headers={"Authorization": f"Bearer {address.token}"},
            compression=None,
            proxy=None,
            # The library draws its pings from Python's global generator, which would change a seeded run.
            ping_interval=None,
            close_timeout=1,
            max_size=None,
        ) as connection:
            connection.socket.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            raise_if_error(unpack(connection.recv(10)))
            yield connection
    except InvalidURI:
        raise ElsewiseError(f"{address.url} is not an address such as http://host:7459") from None
    except InvalidStatus as error:
        status = error.response.status_code
        code = "unavailable" if status >= 500 else "unauthorised"
        raise ElsewiseError(f"{address.url} answered with HTTP {status}", code) from None
