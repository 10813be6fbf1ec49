"""Continuous actions in the environment's units, and what a Q critic makes of them."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from .torch import Tensors


class Bounds(nn.Module):
    low: Tensor
    high: Tensor
    probes: Tensor

    def __init__(self, low: Any, high: Any) -> None:
        super().__init__()
        self.register_buffer("low", torch.tensor(np.ravel(low), dtype=torch.float32))
        self.register_buffer("high", torch.tensor(np.ravel(high), dtype=torch.float32))
        self.finite = bool(np.isfinite(low).all() and np.isfinite(high).all())
        # In [-1, 1]: the centre and both ends of each axis, and the half-way points of a lone axis.
        axes = torch.eye(len(self.low))
        reaches = (-1, -0.5, 0.5, 1) if len(axes) == 1 else (-1, 1)
        self.register_buffer("probes", torch.cat([0 * axes[:1], *(reach * axes for reach in reaches)]))

    def scale(self, action: Tensor) -> Tensor:
        """To [-1, 1]."""
        return (action - self.low.to(action)) / self._half(action) - 1

    def unscale(self, action: Tensor) -> Tensor:
        """From [-1, 1]."""
        return self.low.to(action) + (action + 1) * self._half(action)

    def clipped(self, mean: Tensor, std: Tensor) -> Tensors:
        """A Gaussian in the environment's units, which gets its samples clipped."""
        return {"mean": torch.minimum(torch.maximum(mean, self.low.to(mean)), self.high.to(mean)), "std": std}

    def scaled(self, mean: Tensor, std: Tensor) -> Tensors:
        """A Gaussian whose samples are mapped from [-1, 1]."""
        return self.clipped(self.unscale(mean), std * self._half(std))

    def squashed(self, mean: Tensor, std: Tensor) -> Tensors:
        """A Gaussian under tanh. Its deviation is half the width of the interval that one deviation maps to."""
        return self.scaled(mean.tanh(), ((mean + std).tanh() - (mean - std).tanh()) / 2)

    def criticised(self, action: Tensor, critics: Callable[[Tensor], Tensor]) -> Tensors:
        """`critics` maps actions in [-1, 1], one for each observation, to a column for each critic."""
        ensemble = critics(action)
        probes = self.probes.to(action)
        q = [critics(torch.zeros_like(action) + probes[i]).amin(1) for i in range(probes.shape[0])]
        outputs = {"value": ensemble.amin(1), "q": torch.stack(q, 1)}
        return outputs | {"ensemble": ensemble} if ensemble.shape[1] > 1 else outputs

    def _half(self, like: Tensor) -> Tensor:
        return (self.high - self.low).to(like) / 2
