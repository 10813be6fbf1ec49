"""Observations as the user's environment gave them, and the way from there to what the policy reads."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize, VecTransposeImage
from torch import Tensor, nn

from ..arrays import Array, Leaves
from ..errors import say

_MOST_PADDING = 2048
"""A larger frame would not fit in the record of an episode's start."""


def wrappers_of(env: Any) -> Iterator[Any]:
    """From the outside in."""
    while env is not None:
        yield env
        env = vars(env).get("venv")


def keys_of(space: Any) -> list[str | None]:
    return list(space.spaces) if isinstance(space, spaces.Dict) else [None]


def at(value: Any, key: str | None) -> Any:
    return value if key is None else value[key]


class Preparation(nn.Module):
    """Normalises and transposes one leaf, with the statistics as they are when it is called."""

    def __init__(self, key: str | None, shape: tuple[int, ...], normalize: Any, transposed: bool) -> None:
        super().__init__()
        self.transposed = transposed
        self.statistics: Any = None
        if normalize is not None and normalize.norm_obs and (key is None or key in normalize.norm_obs_keys):
            self.statistics = at(normalize.obs_rms, key)
            self.clip, self.epsilon = float(normalize.clip_obs), normalize.epsilon
            # More than one along the axis where frames are stacked after normalising.
            self.repeats = np.floor_divide(shape, self.statistics.mean.shape)

    def scale(self) -> tuple[Array, Array]:
        return np.tile(self.statistics.mean, self.repeats), np.tile(
            np.sqrt(self.statistics.var + self.epsilon), self.repeats
        )

    def forward(self, leaf: Tensor) -> Tensor:
        if self.statistics is not None:
            mean, deviation = (torch.tensor(each, dtype=torch.float32, device=leaf.device) for each in self.scale())
            leaf = ((leaf - mean) / deviation).clamp(-self.clip, self.clip)
        return leaf.permute(0, 3, 1, 2) if self.transposed else leaf

    def undo(self, seen: Array) -> Array:
        if self.transposed:
            return seen.transpose(0, 2, 3, 1)
        if self.statistics is None:
            return seen
        mean, deviation = self.scale()
        return seen * deviation + mean  # type: ignore[no-any-return]


class Leaf:
    """One array of the observation, followed from step to step in the user's units and shape."""

    def __init__(self, env: Any, key: str | None, seen: Array) -> None:
        self._key = key
        self.space = at(env.observation_space, key)
        wrappers = list(wrappers_of(env))
        self._normalize = next((each for each in wrappers if isinstance(each, VecNormalize)), None)
        transposed = (
            isinstance(env, VecTransposeImage) and not env.skip and (key is None or key in env.image_space_keys)
        )
        self.preparation = Preparation(key, self.space.shape, self._normalize, transposed)
        self._stacked_axis: int | None = None
        if transposed:
            self.space = at(env.venv.observation_space, key)
        elif self._normalize and self.preparation.statistics is not None:
            outside = wrappers[: wrappers.index(self._normalize)]
            if any(isinstance(each, VecFrameStack) for each in outside) and self.preparation.repeats.max() > 1:
                self._stacked_axis = 1 + int(self.preparation.repeats.argmax())
            if self._leads_to(seen):
                raw = at(self._normalize.venv.observation_space, key)
                low, high = (np.tile(bound, self.preparation.repeats) for bound in (raw.low, raw.high))
                self.space = spaces.Box(low, high, dtype=raw.dtype if self._stacked_axis is None else np.float32)
            else:
                say("a wrapper outside VecNormalize alters observations, so they are recorded as the policy reads them")
                self.preparation = Preparation(key, self.space.shape, None, False)
        self.current = self.begin(seen)

    def begin(self, seen: Array) -> Array:
        if self.preparation.statistics is None:
            return self.preparation.undo(seen).copy()
        if self._stacked_axis is None:
            return self._raw().copy()
        # The zeros that pad a new stack are, in raw units, the mean.
        older = self._frames(self.preparation.undo(seen), slice(None, -self._frame()))
        return np.concatenate([older, self._raw()], self._stacked_axis, dtype=np.float32)

    def advance(self, seen: Array, ended: list[int]) -> Array:
        """Returns the observation that was acted on."""
        acted_on = self.current
        if self.preparation.statistics is None or self._stacked_axis is None:
            self.current = self.begin(seen)
        else:
            older = self._frames(acted_on, slice(self._frame(), None))
            self.current = np.concatenate([older, self._raw()], self._stacked_axis, dtype=np.float32)
            if ended:
                self.current[ended] = self.begin(seen)[ended]
        return acted_on

    def final(self, seen: Array, acted_on: Array) -> Array | None:
        """None when VecNormalize has clipped it, because the true one cannot then be known."""
        seen = np.array(seen)[None]
        final = self.preparation.undo(seen)
        if self.preparation.statistics is None:
            return final
        if self._stacked_axis is not None:
            newest = slice(-self._frame(), None)
            older = self._frames(acted_on[None], slice(self._frame(), None))
            seen, final = (
                self._frames(seen, newest),
                np.concatenate([older, self._frames(final, newest)], self._stacked_axis),
            )
        if (np.abs(seen) >= self.preparation.clip).any():
            return None
        return (final if acted_on.dtype.kind == "f" else final.round()).astype(acted_on.dtype)

    def padding(self, lane: int) -> Array | None:
        """The frame that fills a new stack, where that is not zeros."""
        return None if self._stacked_axis is None else self._frames(self.current, slice(self._frame()))[lane]

    def _raw(self) -> Array:
        return at(self._normalize and self._normalize.old_obs, self._key)  # type: ignore[no-any-return]

    def _frame(self) -> int:
        return int(self._raw().shape[self._stacked_axis or 0])

    def _frames(self, stack: Array, frames: slice) -> Array:
        return stack[(*[slice(None)] * (self._stacked_axis or 0), frames)]

    def _leads_to(self, seen: Array) -> bool:
        newest = seen if self._stacked_axis is None else self._frames(seen, slice(-self._frame(), None))
        normalised = at(self._normalize and self._normalize.normalize_obs(self._normalize.old_obs), self._key)
        return bool(newest.shape == normalised.shape and np.allclose(newest, normalised, atol=1e-4, equal_nan=True))


class Observations:
    """All leaves."""

    def __init__(self, env: Any, seen: Any) -> None:
        self.keys = keys_of(env.observation_space)
        self.leaves = [Leaf(env, key, at(seen, key)) for key in self.keys]
        named = [(str(key), leaf.space) for key, leaf in zip(self.keys, self.leaves, strict=True)]
        self.space = self.leaves[0].space if self.keys == [None] else spaces.Dict(named)

    def restart(self, seen: Any) -> None:
        for key, leaf in zip(self.keys, self.leaves, strict=True):
            leaf.current = leaf.begin(at(seen, key))

    def advance(self, seen: Any, ended: list[int]) -> Leaves:
        if self.keys == [None]:
            return [self.leaves[0].advance(seen, ended)]
        return [leaf.advance(at(seen, key), ended) for key, leaf in zip(self.keys, self.leaves, strict=True)]

    def padding(self, lane: int) -> Array | None:
        padding = self.leaves[0].padding(lane) if self.keys == [None] else None
        return padding if padding is not None and padding.size <= _MOST_PADDING else None

    def final(self, seen: Any, acted_on: Leaves, lane: int) -> Leaves | None:
        if seen is None:
            return None
        trios = zip(self.keys, self.leaves, acted_on, strict=True)
        finals = [final for key, leaf, rows in trios if (final := leaf.final(at(seen, key), rows[lane])) is not None]
        return finals if len(finals) == len(self.leaves) else None
