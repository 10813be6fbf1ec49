"""Who is being recorded. The server gives each agent a run of its own, and a resumed one the run that it came from."""

import uuid
from typing import Any, NamedTuple

from .agents.weights import fingerprint_of
from .options import Options


class Identity(NamedTuple):
    """Producers with the same `id` share a run, and one count of policy versions."""

    id: str
    resumes: str | bool | None
    """The agent whose run this one carries on, or True for whichever had the name last."""
    fingerprint: list[float] | None

    @property
    def tag(self) -> str:
        """Names the files of all producers that share the run."""
        return (self.resumes if isinstance(self.resumes, str) else self.id)[:8]

    def message(self) -> dict[str, Any]:
        return {key: value for key, value in self._asdict().items() if value}


class RunName(str):
    """A name that the server has given. Unlike one that was asked for, it stands for no later run."""


def new_id() -> str:
    # Not from a generator that the user may have seeded.
    return uuid.uuid4().hex


def identity_of(options: Options, model: Any, original: str | None = None) -> Identity:
    """`original` is what all copies of one recorder have in common."""
    resume = options.get("resume")
    return Identity(new_id(), resume or original, None if resume is False else fingerprint_of(model))
