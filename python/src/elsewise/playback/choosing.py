"""From an agent's outputs for one observation to the action that the environment takes."""

import math
from typing import Any

import numpy as np

from ..agents.agent import Outputs
from ..arrays import Array
from ..errors import ElsewiseError
from ..spaces import Layout, Space, parts, shape_of


class Chooser:
    """Takes the agent's preferred action or, with a generator, draws one from its distribution."""

    def __init__(self, space: Space, random: np.random.Generator | None) -> None:
        self._layout, self._random = Layout(space, "the action"), random
        self._leaves = [leaf for _, leaf in parts(space)]
        self._continuous = self._leaves[0]["type"] == "Box"
        if any((leaf["type"] == "Box") != self._continuous for leaf in self._leaves):
            raise ElsewiseError("an action that is partly continuous and partly discrete cannot be played")
        self._widths = [math.prod(shape_of(leaf)) for leaf in self._leaves]
        self._sizes = [size for leaf in self._leaves for size in _sizes_of(leaf)]
        self._starts = self._per_element("start", 0)
        self._low, self._high = self._per_element("low", -np.inf), self._per_element("high", np.inf)

    def __call__(self, outputs: Outputs) -> tuple[Any, Array]:
        """The action as the environment takes it, and as one flat row."""
        row = {name: values[0] for name, values in outputs.items()}
        flat = self._amounts(row) if self._continuous else self._choices(row)
        pieces = np.split(flat, np.cumsum(self._widths[:-1])) if len(self._widths) > 1 else [flat]
        leaves = [rows[0] for rows in self._layout.typed(pieces)]
        # Toy text and ALE want a plain number.
        action = self._layout.join(leaf.item() if leaf.ndim == 0 else leaf for leaf in leaves)
        return action, np.concatenate([leaf.ravel() for leaf in leaves])[None]

    def _amounts(self, row: Outputs) -> Array:
        mean = _first_of(row, ("mean", "action"), len(self._low))
        if self._random and "std" in row:
            mean = mean + row["std"] * self._random.standard_normal(len(mean))
        return np.clip(mean, self._low, self._high)

    def _choices(self, row: Outputs) -> Array:
        if "action" in row and not {"logits", "probs", "q"} & set(row):
            return _first_of(row, ("action",), len(self._sizes))
        scores = _first_of(row, ("logits", "probs", "q"), sum(self._sizes))
        if self._random and {"logits", "probs"} & set(row):
            # The largest logit after Gumbel noise is a draw from the softmax.
            logits = scores if "logits" in row else np.log(np.maximum(scores, 1e-38))
            scores = logits + self._random.gumbel(size=len(scores))
        if "mask" in row:
            scores = np.where(row["mask"], scores, -np.inf)
        return np.array([part.argmax() for part in np.split(scores, np.cumsum(self._sizes)[:-1])]) + self._starts  # type: ignore[no-any-return]

    def _per_element(self, key: str, default: float) -> Array:
        pairs = zip(self._leaves, self._widths, strict=True)
        return np.concatenate([np.broadcast_to(leaf.get(key, default), width) for leaf, width in pairs])


def _sizes_of(leaf: Space) -> list[int]:
    if leaf["type"] == "MultiBinary":
        return [2] * math.prod(shape_of(leaf))
    return list(leaf.get("nvec", [leaf["n"]] if "n" in leaf else []))


def _first_of(row: Outputs, names: tuple[str, ...], width: int) -> Array:
    name = next((name for name in names if name in row), None)
    if name is None:
        raise ElsewiseError(f"to act, the agent must give {' or '.join(names)}, but it gives {', '.join(row)}")
    if len(row[name]) != width:
        raise ElsewiseError(f"the environment's actions need {width} of {name}, but the agent gives {len(row[name])}")
    if np.isnan(row[name]).any():
        raise ElsewiseError(f"the agent gives NaN as its {name}")
    return row[name]
