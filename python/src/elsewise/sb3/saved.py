"""A Stable-Baselines3 model that has finished training, as an agent."""

from typing import Any

from ..agents.torch import TorchAgent
from ..spaces import Layout
from .memory import recurrent_agent
from .policy import is_recurrent, saved_policy


def saved_agent(layout: Layout, model: Any, normalize: Any = None) -> TorchAgent:
    """A loaded model, for observations as `layout` has them."""
    policy = saved_policy(layout, model, normalize)
    return recurrent_agent(policy) if is_recurrent(getattr(model, "policy", model)) else TorchAgent(policy)
