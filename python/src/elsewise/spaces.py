"""Gymnasium's spaces as the protocol's plain data, and values split into the leaves of a space."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from .arrays import Array, Leaves, copy_of, rows_of
from .errors import ElsewiseError

Space = dict[str, Any]

_KINDS = ("Box", "Discrete", "MultiDiscrete", "MultiBinary", "Dict", "Tuple")


def describe(space: Any, channels: str | None = None) -> Space:
    """Spaces are told apart by name, so that Gymnasium need not be installed and old Gym's work too."""
    if isinstance(space, dict):
        return space
    kind = next((base.__name__ for base in type(space).__mro__ if base.__name__ in _KINDS), None)
    if kind is None:
        raise ElsewiseError(f"a {type(space).__name__} space is not supported; use {', '.join(_KINDS)}")
    if kind == "Dict":
        return {"type": kind, "entries": [[key, describe(inner, channels)] for key, inner in space.spaces.items()]}
    if kind == "Tuple":
        return {"type": kind, "spaces": [describe(inner, channels) for inner in space.spaces]}
    if kind == "Discrete":
        return {"type": kind, "n": int(space.n), "start": int(getattr(space, "start", 0))}
    leaf: Space = {"type": kind, "shape": [int(n) for n in space.shape]}
    if len(space.shape) > 2:
        leaf["channels"] = channels or channels_of(space.shape)
    if kind == "Box":
        dtype = copy_of(np.zeros(0, space.dtype)).dtype.name
        leaf |= {"dtype": dtype, "low": bounds_of(space.low), "high": bounds_of(space.high)}
    elif kind == "MultiDiscrete":
        start = np.broadcast_to(getattr(space, "start", 0), space.shape)
        leaf |= {"nvec": space.nvec.ravel().tolist(), "start": start.ravel().tolist()}
    return leaf


def trust_arrays(space: Space, leaves: Leaves) -> None:
    """Gives each Box the type that the environment really delivers, unless that would cut off fractions."""
    for (_, leaf), array in zip(parts(space), leaves, strict=True):
        if leaf["type"] == "Box" and (array.dtype.kind == "f" or not leaf["dtype"].startswith("float")):
            leaf["dtype"] = array.dtype.name


def parts(space: Space, path: tuple[Any, ...] = ()) -> Iterator[tuple[tuple[Any, ...], Space]]:
    """Each leaf, depth first, with the keys that lead to it."""
    if space["type"] in ("Dict", "Tuple"):
        for key, inner in space.get("entries") or enumerate(space["spaces"]):
            yield from parts(inner, (*path, key))
    else:
        yield path, space


def shape_of(leaf: Space) -> tuple[int, ...]:
    return tuple(leaf.get("shape", [len(leaf["nvec"])] if "nvec" in leaf else ()))


def named_parts(leaf: Space) -> tuple[int, str]:
    """How many names a leaf takes, and whether they are of "elements" or "layers"."""
    shape = shape_of(leaf)
    if len(shape) < 2 or (len(shape) == 2 and leaf.get("dtype", "").startswith("float")):
        return math.prod(shape), "elements"
    picture = shape[-3:-1] if leaf.get("channels") == "last" else shape[-2:]
    return math.prod(shape) // math.prod(picture), "layers"


def dtype_of(leaf: Space) -> str:
    return str(leaf.get("dtype", "int8" if leaf["type"] == "MultiBinary" else "int64"))


class Layout:
    """Moves between a value as the user holds it and its leaves."""

    def __init__(self, space: Space, what: str = "the observation") -> None:
        self.space = space
        self._parts = [
            (path, shape_of(leaf), what + "".join(f"[{key!r}]" for key in path)) for path, leaf in parts(space)
        ]

    def split(self, value: Any, count: int, of: int | None = None) -> Leaves:
        """Copies of the first `count` rows of a batch, which has `of` rows in all."""
        leaves = []
        for path, shape, what in self._parts:
            inner = value
            try:
                for key in path:
                    inner = inner[key]
            except (LookupError, TypeError):
                raise ElsewiseError(f"{what} is missing from a {type(value).__name__}") from None
            leaves.append(rows_of(what, inner if of in (None, count) else inner[:count], count, shape))
        return leaves

    def flat(self, value: Any, count: int, of: int | None = None) -> Array:
        """All leaves side by side."""
        leaves = [leaf.reshape(count, -1) for leaf in self.split(value, count, of)]
        return leaves[0] if len(leaves) == 1 else np.concatenate(leaves, axis=1)

    def join(self, leaves: Any) -> Any:
        return _nest(self.space, iter(leaves))

    def example(self) -> Leaves:
        """One row that a policy can read."""
        return self.typed(np.resize(leaf.get("start", 0), shape_of(leaf)) for _, leaf in parts(self.space))

    def typed(self, leaves: Any) -> Leaves:
        """Rows in the shape and type of the space, from flat or nested numbers."""
        return [
            np.array(values, dtype_of(leaf)).reshape(-1, *shape_of(leaf))
            for (_, leaf), values in zip(parts(self.space), leaves, strict=True)
        ]


def _nest(space: Space, leaves: Iterator[Any]) -> Any:
    if space["type"] == "Dict":
        return {key: _nest(inner, leaves) for key, inner in space["entries"]}
    if space["type"] == "Tuple":
        return tuple(_nest(inner, leaves) for inner in space["spaces"])
    return next(leaves)


def plain(value: Any) -> Any:
    """What MessagePack needs of a space: maps and Dict keys are keyed by text."""
    if isinstance(value, Mapping):
        if value.get("type") == "Dict":
            return {"type": "Dict", "entries": [[str(key), plain(inner)] for key, inner in value["entries"]]}
        return {str(key): plain(inner) for key, inner in value.items() if inner is not None}
    return [plain(inner) for inner in value] if isinstance(value, list) else value


def channels_of(shape: tuple[int, ...]) -> str:
    before, middle, after = shape[-3:]
    if (before == middle) != (middle == after):
        return "last" if before == middle else "first"
    return "first" if before < after else "last"


def bounds_of(side: Any) -> float | list[float]:
    values = np.asarray(side, np.float64).ravel()
    return float(values[0]) if (values == values[0]).all() else values.tolist()
