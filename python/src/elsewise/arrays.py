"""NumPy arrays from NumPy, torch and JAX values, without importing the latter two."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import ElsewiseError

Array = NDArray[Any]
Leaves = list[Array]


def copy_of(value: Any) -> Array:
    """Always a copy, because environments and collectors reuse their buffers."""
    if hasattr(value, "detach"):
        value = value.detach().cpu()
        value = (value.float() if value.is_floating_point() and value.element_size() < 4 else value).numpy()
    array: Array = np.array(value)
    kind = array.dtype.kind
    if kind in "biu" or (kind == "f" and array.itemsize in (4, 8)):
        return array
    if not np.can_cast(array.dtype, np.float64, "same_kind"):
        raise ElsewiseError(f"expected an array of numbers, but got {repr(value)[:80]}")
    return array.astype(np.float32)


def rows_of(what: str, value: Any, count: int, shape: tuple[int, ...] = (-1,)) -> Array:
    """A copy with `count` rows of that shape. Only axes of length one may differ."""
    array = copy_of(value)
    wanted = (count, *shape)
    if array.shape == wanted:
        return array
    if shape == (-1,):
        fits = array.size > 0 and (count == 1 or array.shape[:1] == (count,))
    else:
        fits = [n for n in array.shape if n != 1] == [n for n in wanted if n != 1]
    if not fits:
        needs = f"{count} rows" if shape == (-1,) else f"shape {wanted if count > 1 else shape}"
        raise ElsewiseError(f"{what} must have {needs}, but has shape {array.shape}")
    return array.reshape(wanted)
