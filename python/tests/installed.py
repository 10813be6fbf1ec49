"""Run by .ci/python against a fresh installation that has no extras and no server."""

import logging
import os
from importlib.resources import files
from pathlib import Path
from types import SimpleNamespace

import elsewise

assert "site-packages" in elsewise.__file__
assert files("elsewise").joinpath("py.typed").is_file()

logging.disable()
choice = {"type": "Discrete", "n": 2}
with elsewise.Recorder(SimpleNamespace(observation_space=choice, action_space=choice)) as recorder:
    recorder.reset(0)
    recorder.step(1, 1, 1.0, True, False, value=0.5)
[spool] = Path(os.environ["ELSEWISE_HOME"]).glob("spool/*.elsewise")
assert b"steps" in spool.read_bytes()
assert recorder.dropped == 0
