"""Counterfactual explanations for reinforcement-learning agents. This package records and asks; the server explains.

The adapters are in `elsewise.sb3`, `elsewise.rllib`, `elsewise.torchrl` and `elsewise.minari`.
"""

from .answer import Answer
from .client import Run, change, connect, down, up
from .errors import ElsewiseError
from .inspecting import inspect
from .options import Options
from .recorder import Recorder, watch
from .rescue import Rescue
from .saved import add_witness
from .tables import Table

__all__ = [
    "Answer",
    "ElsewiseError",
    "Options",
    "Recorder",
    "Rescue",
    "Run",
    "Table",
    "add_witness",
    "change",
    "connect",
    "down",
    "inspect",
    "up",
    "watch",
]
