"""TorchRL: `for batch in watch(collector, critic=value_module):`."""

from .callback import ElsewiseCallback, watch
from .saved import saved_agent

__all__ = ["ElsewiseCallback", "saved_agent", "watch"]
