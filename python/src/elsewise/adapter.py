"""The user's `render`, `valid` and `mask`, each a function of one observation, as the protocol's adapter."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from .arrays import Leaves, copy_of
from .errors import ElsewiseError
from .options import Options
from .png import COLOUR_TYPES, png_of
from .spaces import Layout

# By the number of channels: grey, colour, and colour with opacity.


class Adapter:
    OPTIONS = ("render", "valid", "mask")

    def __init__(self, options: Options, layout: Layout) -> None:
        self.layout = layout
        given: Mapping[str, Any] = options
        self._functions = {part: given[option] for part, (option, _) in _PARTS.items() if option in given}

    @property
    def parts(self) -> list[str]:
        return list(self._functions)

    def __call__(self, part: str, observations: Leaves) -> list[Any]:
        """One result for each row."""
        function, (_, convert) = self._functions[part], _PARTS[part]
        rows = zip(*(leaf.copy() for leaf in observations), strict=True)
        return [convert(function(self.layout.join(row))) for row in rows]


def _violations(verdict: Any) -> list[str]:
    if isinstance(verdict, str) and verdict:
        return [verdict]
    if isinstance(verdict, str | list | tuple | None) or np.size(verdict) != 1:
        raise ElsewiseError(f"valid must return True, False or the reason as text, but returned {verdict!r:.80}")
    return [] if verdict else ["your valid function refuses it"]


def _mask(legal: Any) -> list[int]:
    factors = legal if isinstance(legal, list | tuple) else [legal]
    return [int(each != 0) for factor in factors for each in copy_of(factor).ravel()]


def _picture(drawn: Any) -> Mapping[str, Any]:
    if isinstance(drawn, Mapping):
        return drawn
    pixels = np.asarray(drawn.convert("RGBA") if hasattr(drawn, "convert") else drawn)
    if pixels.ndim not in (2, 3) or np.atleast_3d(pixels).shape[2] not in COLOUR_TYPES or not pixels.size:
        got = f"shape {pixels.shape}" if pixels.ndim else f"{drawn!r:.80}"
        raise ElsewiseError(
            f"render must return a picture, or an image of shape (height, width, 3), but returned {got}"
        )
    # As in Matplotlib, floats run from 0 to 1.
    scale = 255 if pixels.dtype.kind in "fb" and pixels.max() <= 1 else 1
    pixels = np.atleast_3d(pixels if pixels.dtype == np.uint8 else np.clip(pixels * float(scale), 0, 255).round())
    size = {"width": pixels.shape[1], "height": pixels.shape[0]}
    return {**size, "shapes": [{"type": "image", "x": 0, "y": 0, **size, "png": png_of(pixels.astype(np.uint8))}]}


# For each part of the protocol's adapter: the option that supplies it, and what puts its result in the protocol's form.
_PARTS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "draw": ("render", _picture),
    "violations": ("valid", _violations),
    "mask": ("mask", _mask),
}
