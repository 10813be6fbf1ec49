"""What would have saved an episode."""

from html import escape
from typing import Any

from .answer import Answer
from .video import Film, Video


class Rescue(Answer):
    """The answer to a query about an episode. A time counts the episode's steps from 0."""

    def __init__(self, data: dict[str, Any], film: Film | None = None) -> None:
        dict.__init__(self, data)
        self._video = Video(film)
        self.found, self.text, self.before, self.after = (
            data["found"],
            data["text"],
            data["before"],
            data.get("after", {}),
        )
        self.evidence = self.observation = self._draw = None
        self.changes, self.alternatives = [], []
        self.episode: int = data["episode"]
        self.point_of_no_return: int | None = data.get("point_of_no_return")
        """The time at which `actions` begin. Nothing that was tried later saves the episode."""
        self.actions: list[Any] = data.get("path", {}).get("actions", [])
        self.overruled: list[dict[str, Any]] = data.get("overruled", [])
        self.luck: dict[str, Any] | None = data.get("luck")

    def __reduce__(self) -> tuple[Any, ...]:
        return Rescue, (dict(self),)

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return f"<p>{escape(self.text)}</p>{self._video.html(dict(self)) if self.found else ''}"
