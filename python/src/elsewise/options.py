"""The options that every adapter takes."""

import difflib
import os
import re
import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypedDict

from .errors import ElsewiseError

# For each element or layer, a name or {"name", "words", "labels", "categorical"}. Nested as the space is.
Features = Sequence[Any] | Mapping[str, Any]


class Options(TypedDict, total=False):
    run: str
    resume: bool
    url: str
    token: str
    runs: "str | os.PathLike[str]"
    adapter: Any
    valid: Callable[[Any], Any]
    mask: Callable[[Any], Any]
    render: Callable[[Any], Any]
    features: Features
    actions: Features
    channels: Literal["first", "last"]
    outcomes: Mapping[str, Callable[[Any], Any]]
    categories: Mapping[str, Sequence[str]]
    captions: Callable[[Any], str | None]
    share: float
    envs: int
    budget_bytes: float
    queue_bytes: float
    spool_bytes: float


def disabled() -> bool:
    return os.environ.get("ELSEWISE_DISABLE", "").strip().lower() not in ("", "0", "false", "no")


def checked(options: Options) -> Options:
    """Raises now for what would otherwise fail in the middle of training."""
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    if "adapter" in given:
        given = _options_of(given.pop("adapter")) | given
    for name, value in given.items():
        if name not in Options.__annotations__:
            close = difflib.get_close_matches(name, Options.__annotations__, 1)
            raise ElsewiseError(f'there is no option "{name}"' + (f'; did you mean "{close[0]}"?' if close else ""))
        holds, wanted = _RULES[name]
        if not holds(value):
            raise ElsewiseError(f"{name} must be {wanted}, but is {'hidden' if name == 'token' else repr(value)[:80]}")
    return given  # type: ignore[return-value]


def _options_of(adapter: Any) -> dict[str, Any]:
    found = (
        adapter if isinstance(adapter, Mapping) else {name: getattr(adapter, name, None) for name in _ADAPTER_OPTIONS}
    )
    if options := {name: found[name] for name in _ADAPTER_OPTIONS if found.get(name) is not None}:
        return options
    raise ElsewiseError(f"adapter must be an object with some of {', '.join(_ADAPTER_OPTIONS)}, but is {adapter!r:.80}")


def run_name(options: Options, env_id: str | None) -> str:
    """The name that the user chose, or a new one."""
    stem = re.sub(r"[^\w-]+", "-", env_id or "run", flags=re.ASCII)[:100]
    return options.get("run") or f"{stem}-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"


def _is_name(run: object) -> bool:
    return isinstance(run, str) and len(run.encode()) <= 200 and bool(re.fullmatch(r"(?!\.)[^/\\\x00-\x1f]+", run))


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple)


def _maps_to(holds: Callable[[object], bool]) -> Callable[[object], bool]:
    return lambda value: isinstance(value, Mapping) and all(map(holds, value.values()))


_ADAPTER_OPTIONS = ("features", "actions", "channels", "valid", "mask", "render")
_FUNCTION = (callable, "a function of one observation")
_TEXT = (lambda value: isinstance(value, str), "a string")
_NAMES = (lambda value: hasattr(value, "__len__") and not isinstance(value, str), "a list or a dict of lists")
_BYTES = (lambda value: isinstance(value, int | float) and value >= 0, "a number of bytes")
_RULES: dict[str, tuple[Callable[[Any], bool], str]] = {
    "run": (_is_name, "a folder's name of up to 200 bytes, with no slash and no leading dot"),
    "resume": (lambda value: isinstance(value, bool), "True or False"),
    "url": _TEXT,
    "token": _TEXT,
    "runs": (lambda value: isinstance(value, str | os.PathLike), "a folder's path"),
    "features": _NAMES,
    "actions": _NAMES,
    "channels": (lambda value: value in ("first", "last"), '"first" or "last"'),
    "outcomes": (_maps_to(callable), "a dict of functions of a batch of observations"),
    "categories": (_maps_to(_is_list), "a dict of lists of labels"),
    "captions": _FUNCTION,
    "valid": _FUNCTION,
    "mask": _FUNCTION,
    "render": _FUNCTION,
    "share": (lambda value: isinstance(value, int | float) and 0 < value <= 1, "above 0 and at most 1"),
    "envs": (lambda value: isinstance(value, int) and value > 0, "a whole number from 1"),
    "budget_bytes": (lambda value: isinstance(value, int | float) and value >= 1, "a number of bytes from 1"),
    "queue_bytes": _BYTES,
    "spool_bytes": _BYTES,
}
