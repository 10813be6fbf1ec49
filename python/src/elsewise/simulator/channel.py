"""Messages between the command and a worker: JSON, followed by the bytes of its arrays.

A message is two little-endian uint32 lengths, the JSON, and the arrays, each padded to eight bytes. In the JSON, an
array is `{"$": [dtype, offset, length]}`. This needs no package, which the environment's Python may lack.
"""

import json
import os
import struct
import time
from typing import Any

import numpy as np

Message = dict[str, Any]

_HEAD = struct.Struct("<II")
_PULSE_SECONDS = 0.2


class Channel:
    """It holds no buffer, so a forked copy can use it while the original waits."""

    def __init__(self, reading: int, writing: int) -> None:
        self._reading, self._writing = reading, writing
        self._heard = time.monotonic()

    def send(self, message: Message) -> None:
        arrays = bytearray()

        def place(value: Any) -> Any:
            if not isinstance(value, np.ndarray):
                return value.item()
            # JavaScript holds 64-bit integers as doubles.
            wide = value.dtype.kind in "iu" and value.itemsize == 8
            array = value.astype(np.float64) if wide else value
            offset = len(arrays)
            arrays.extend(array.tobytes() + bytes(-array.nbytes % 8))
            return {"$": [array.dtype.name, offset, array.size]}

        text = json.dumps(message, default=place).encode()
        data = memoryview(_HEAD.pack(len(text), len(arrays)) + text + arrays)
        while data:
            data = data[os.write(self._writing, data) :]
        self._heard = time.monotonic()

    def receive(self) -> Message:
        """Raises EOFError when the command has finished."""
        text, arrays = (self._read(length) for length in _HEAD.unpack(self._read(_HEAD.size)))

        def revive(entry: Message) -> Any:
            if "$" not in entry:
                return entry
            dtype, offset, length = entry["$"]
            return np.frombuffer(arrays, dtype, length, offset)

        self._heard = time.monotonic()
        return json.loads(text, object_hook=revive)  # type: ignore[no-any-return]

    def pulse(self) -> None:
        """Tells the command that steps are still being taken, so that long work is not taken for a hang."""
        if time.monotonic() - self._heard > _PULSE_SECONDS:
            self.send({"type": "alive"})

    def _read(self, length: int) -> bytearray:
        data = bytearray()
        while len(data) < length:
            part = os.read(self._reading, length - len(data))
            if not part:
                raise EOFError
            data += part
        return data
