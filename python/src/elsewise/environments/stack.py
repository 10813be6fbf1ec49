"""Stacks frames, in any version of Gymnasium, in either of the two ways that agents are trained with."""

from collections import deque
from typing import Any

import gymnasium
import numpy as np


class FrameStack(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Oldest first. Its attributes are named as those of Gymnasium's FrameStackObservation."""

    def __init__(self, env: Any, stack_size: int, on_last_axis: bool) -> None:
        """`on_last_axis` is as VecFrameStack, after zeros. Otherwise it is on a new axis, after the first frame."""
        super().__init__(env)
        space = env.observation_space
        self.stack_size, self._on_last_axis = stack_size, on_last_axis
        self.padding_value = np.zeros(space.shape, space.dtype) if on_last_axis else None
        self.obs_queue: deque[Any] = deque(maxlen=stack_size)
        batch: Any = gymnasium.vector.utils.batch_space(space, stack_size)
        if on_last_axis:
            batch = gymnasium.spaces.Box(self._joined(batch.low), self._joined(batch.high), dtype=batch.dtype)
        self.observation_space = batch

    def reset(self, **arguments: Any) -> Any:
        frame, info = self.env.reset(**arguments)
        self.obs_queue.extend([np.array(frame) if self.padding_value is None else self.padding_value] * self.stack_size)
        return self._after(frame), info

    def step(self, action: Any) -> Any:
        frame, *rest = self.env.step(action)
        return self._after(frame), *rest

    def _after(self, frame: Any) -> Any:
        self.obs_queue.append(np.array(frame))
        return self._joined(list(self.obs_queue)).astype(self.observation_space.dtype, copy=False)

    def _joined(self, frames: Any) -> Any:
        return np.concatenate(frames, -1) if self._on_last_axis else np.stack(frames)
