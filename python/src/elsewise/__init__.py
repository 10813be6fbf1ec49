"""Counterfactual explanations for reinforcement-learning agents. This package records and asks; the server explains.

The adapters are in `elsewise.sb3`, `elsewise.rllib`, `elsewise.torchrl` and `elsewise.minari`.
"""

from .answer import Answer
from .client import Run, change, connect, down, up
from .errors import ElsewiseError
from .options import Options
from .recorder import Recorder, watch
from .saved import add_witness

__all__ = [
    "Answer",
    "ElsewiseError",
    "Options",
    "Recorder",
    "Run",
    "add_witness",
    "change",
    "connect",
    "down",
    "up",
    "watch",
]
