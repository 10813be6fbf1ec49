"""An answer's two futures as an animated image, which the server makes with the run's simulator."""

import base64
import os
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any

from .errors import ElsewiseError

Film = Callable[[dict[str, Any], str], bytes]
"""From an answer and a format to the file's bytes."""


class Video:
    """Each format is made once, and not before it is needed."""

    def __init__(self, film: Film | None) -> None:
        self._film = film
        self._made: dict[str, bytes] = {}

    def save(self, answer: dict[str, Any], path: "str | os.PathLike[str]") -> None:
        file = Path(path).expanduser()
        if file.suffix.lower() not in (".gif", ".webp"):
            raise ElsewiseError(f'the name of a video must end in .gif or .webp, but is "{file.name}"')
        file.write_bytes(self._bytes(answer, file.suffix.lower()[1:]))

    def html(self, answer: dict[str, Any]) -> str:
        try:
            data = base64.b64encode(self._bytes(answer, "gif")).decode()
        except ElsewiseError as error:
            return f"<p><small>The futures are not shown: {escape(str(error))}</small></p>"
        return f'<img alt="Both futures, side by side" src="data:image/gif;base64,{data}">'

    def _bytes(self, answer: dict[str, Any], form: str) -> bytes:
        if not self._film:
            raise ElsewiseError("a copy of an answer has no server to play it", "unavailable")
        if form not in self._made:
            self._made[form] = self._film(answer, form)
        return self._made[form]
