"""Looks at a model's weights without asking it anything: to know it again, and to notice that it has learned."""

import sys
from collections import deque
from collections.abc import Callable, Mapping
from itertools import islice
from operator import getitem
from typing import Any

import numpy as np

from ..arrays import Array, copy_of

Path = tuple[tuple[Callable[[Any, Any], Any], Any], ...]

_MOST_VISITED = 4096
_FINGERPRINT_ARRAYS, _FINGERPRINT_SIZE = 16, 256
_SUMMED_ELEMENTS = 1 << 20
_GLANCE_ARRAYS, _GLANCE_ELEMENTS = 4, 4096


def fingerprint_of(model: Any) -> list[float] | None:
    """Some hundred numbers that move a little when the model learns a little. None if no weights can be found."""
    try:
        arrays = [_follow(model, path) for path in _spread(_paths_in(model), _FINGERPRINT_ARRAYS)]
        parts = [_summary(array, _FINGERPRINT_SIZE // len(arrays)) for array in arrays]
    except Exception:
        # Such as a lazy module's, which has no weights yet. It only means that the model is not known again.
        return None
    return np.nan_to_num(np.concatenate(parts), posinf=0, neginf=0).tolist() if parts else None


class Glance:
    """Cheap enough for every step. It sees what an optimiser does, but may miss a change to a few weights."""

    def __init__(self, model: Any) -> None:
        self._model = model
        paths = _paths_in(model)
        trained = [path for path in paths if getattr(_follow(model, path), "requires_grad", True)]
        self._paths = _spread(trained or paths, _GLANCE_ARRAYS)
        # Holding each array also keeps its id from going to another.
        self._views: list[tuple[Any, int, Array | None]] = [(None, 0, None)] * len(self._paths)

    def __call__(self) -> list[Any]:
        """Equal for two calls if nothing was seen to change between them."""
        seen: list[Any] = []
        for i, path in enumerate(self._paths):
            try:
                array = _follow(self._model, path)
            except (LookupError, AttributeError, TypeError):
                array = None
            address = array.data_ptr() if hasattr(array, "data_ptr") else 0
            if array is not self._views[i][0] or address != self._views[i][1]:
                self._views[i] = array, address, _view_of(array)
            view = self._views[i][2]
            # Torch counts changes in place, except those made through `data`. JAX makes a new array.
            seen.append((id(array), getattr(array, "_version", 0)) if view is None else view.tobytes())
        return seen


def _paths_in(model: Any) -> list[Path]:
    """The way to each array of floats in a torch module, or in dicts, lists and objects that hold such things."""
    module = getattr(getattr(sys.modules.get("torch"), "nn", None), "Module", ())
    paths: list[Path] = []
    waiting: deque[tuple[Any, Path]] = deque([(model, ())])
    met: set[int] = set()
    while waiting and len(met) < _MOST_VISITED:
        value, path = waiting.popleft()
        if id(value) in met or isinstance(value, type | type(sys)):
            continue
        met.add(id(value))
        room = _MOST_VISITED - len(waiting)
        if isinstance(value, module):
            waiting.extend((weights, ((_constant, weights),)) for weights in value.parameters())
        elif hasattr(type(value), "dtype") and hasattr(type(value), "shape"):
            paths += [path] if "float" in str(value.dtype) and all(value.shape) else []
        elif isinstance(value, Mapping):
            waiting.extend((value[key], (*path, (getitem, key))) for key in islice(value, max(0, room)))
        elif isinstance(value, list | tuple):
            waiting.extend((each, (*path, (getitem, i))) for i, each in enumerate(value[: max(0, room)]))
        elif hasattr(value, "__dict__"):
            waiting.extend((each, (*path, (getattr, name))) for name, each in vars(value).items())
    return paths


def _constant(_: Any, value: Any) -> Any:
    return value


def _follow(value: Any, path: Path) -> Any:
    for get, key in path:
        value = get(value, key)
    return value


def _spread(paths: list[Path], most: int) -> list[Path]:
    return paths if len(paths) <= most else [paths[i * (len(paths) - 1) // (most - 1)] for i in range(most)]


def _summary(array: Any, size: int) -> Array:
    flat = array.reshape(-1)
    stride = max(1, len(flat) // size)
    # A table may change in a few places only, which sums show and samples do not.
    if isinstance(flat, np.ndarray) and len(flat) <= _SUMMED_ELEMENTS:
        numbers = np.add.reduceat(flat, np.arange(0, len(flat), stride)[:size], dtype=np.float64) / np.sqrt(stride)
    else:
        numbers = copy_of(flat[::stride][:size]).astype(np.float64)
    # What all models start with, such as a normalisation's ones, must not make two of them look alike.
    return numbers - numbers.mean() if len(flat) > size else numbers  # type: ignore[no-any-return]


def _view_of(array: Any) -> Array | None:
    """Some elements in the array's own memory, where that can be read at no cost."""
    if hasattr(array, "data_ptr") and array.device.type == "cpu" and array.element_size() >= 4:
        array = array.detach().numpy()
    if not isinstance(array, np.ndarray):
        return None
    if array.size <= _GLANCE_ELEMENTS:
        return array
    return (
        array.reshape(-1)[:: array.size // 61]
        if array.flags.c_contiguous
        else array[..., :: max(1, array.shape[-1] // 2)]
    )
