"""RLlib: `config.callbacks(ElsewiseCallback)`."""

from .callback import ElsewiseCallback
from .driver import saved_agent

__all__ = ["ElsewiseCallback", "saved_agent"]
