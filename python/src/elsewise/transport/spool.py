"""A bounded file of the messages that a producer would have sent. `elsewise import` reads it."""

import os
from contextlib import suppress
from pathlib import Path


class Spool:
    def __init__(self, path: Path, opening: bytes, limit: float) -> None:
        self.path = path
        self.size = 0
        self._opening = opening
        self._limit = limit

    def append(self, message: bytes, past_limit: bool = False) -> int | None:
        """Where the message starts, or None if the limit or the disk leaves no room for it."""
        data = message if self.size else self._opening + message
        if self.size + len(data) > self._limit and not (past_limit and self._limit):
            return None
        try:
            self.path.parent.parent.mkdir(0o700, parents=True, exist_ok=True)
            self.path.parent.mkdir(0o700, exist_ok=True)
            # A file that the user has moved away must not come back without its opening.
            with self.path.open("r+b" if self.size else "wb") as file:
                file.seek(self.size)
                file.write(data)
        except OSError:
            with suppress(OSError):
                os.truncate(self.path, self.size)
            return None
        self.size += len(data)
        return self.size - len(message)

    def read(self, offset: int, size: int) -> bytes:
        """Empty if the file has been moved or cut short."""
        with suppress(OSError), self.path.open("rb") as file:
            file.seek(offset)
            if len(data := file.read(size)) == size:
                return data
        return b""

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self.size = 0
