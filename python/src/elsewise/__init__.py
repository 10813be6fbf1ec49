"""Counterfactual explanations for reinforcement-learning agents. This package records and asks; the server explains.

The adapters are in `elsewise.sb3`, `elsewise.rllib`, `elsewise.torchrl` and `elsewise.minari`.
"""

from .answer import Answer
from .checks import CheckResults
from .client import Run, connect
from .errors import ElsewiseError
from .goals import change, down, up
from .inspecting import inspect
from .options import Options
from .recorder import Recorder, watch
from .report import Report
from .rescue import Rescue
from .tables import Table
from .witnesses import add_witness

__all__ = [
    "Answer",
    "CheckResults",
    "ElsewiseError",
    "Options",
    "Recorder",
    "Report",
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
