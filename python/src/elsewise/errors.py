"""How the plugin tells the user about trouble: an exception before training starts, a notice once it has."""

import logging
from collections.abc import Callable
from typing import Any

# Not `warnings`, which a filter can turn into exceptions in the training thread.
log = logging.getLogger("elsewise")


class ElsewiseError(Exception):
    """A failure that the user can act on. `code` is one of the protocol's error codes."""

    def __init__(self, message: str, code: str = "bad_input") -> None:
        super().__init__(message)
        self.code = code


def say(message: str) -> None:
    log.warning("elsewise: %s", message)


def cause_of(error: BaseException) -> str:
    log.debug("the cause in full", exc_info=error)
    line = str(error).strip().partition("\n")[0][:400]
    return line if isinstance(error, ElsewiseError) else f"{type(error).__name__}: {line}"


class Shield:
    """Keeps the plugin's faults, and those of the functions that it is given, out of the training loop."""

    MOST_NOTICES = 5

    def __init__(self) -> None:
        self._said: set[str] = set()

    def __call__(self, consequence: str, work: Callable[..., object], *arguments: Any) -> bool:
        """Returns whether the work was done."""
        try:
            work(*arguments)
        except Exception as error:
            notice = f"{consequence}: {cause_of(error)}"
            if notice not in self._said and len(self._said) < self.MOST_NOTICES:
                self._said.add(notice)
                say(notice)
            return False
        return True
