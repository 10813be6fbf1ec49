"""The environment's own rendering."""

import math
from typing import Any

import numpy as np

from ..errors import ElsewiseError
from ..png import png_of
from .channel import Message


def image_of(env: Any, most_width: int, as_png: bool = False) -> Message:
    """RGB bytes, row after row, shrunk by a whole factor until they fit the width."""
    pixels = np.asarray(env.render())
    if pixels.ndim != 3 or pixels.shape[2] < 3:
        raise ElsewiseError(f'it does not draw: with render_mode="rgb_array", render() gives the shape {pixels.shape}')
    factor = math.ceil(pixels.shape[1] / most_width)
    height, width = pixels.shape[0] // factor, pixels.shape[1] // factor
    blocks = [pixels[y::factor, x::factor, :3][:height, :width] for y in range(factor) for x in range(factor)]
    rgb = sum(block.astype(np.uint32) for block in blocks) // len(blocks)
    image = np.asarray(rgb, np.uint8)
    content = {"rgb": image[:0], "png": np.frombuffer(png_of(image), np.uint8)} if as_png else {"rgb": image}
    return {"width": width, "height": height, **content}
