"""Stable-Baselines3: `model.learn(steps, callback=ElsewiseCallback())`."""

from .callback import ElsewiseCallback
from .saved import saved_agent

__all__ = ["ElsewiseCallback", "saved_agent"]
