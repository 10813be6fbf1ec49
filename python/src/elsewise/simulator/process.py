"""A worker as a process of this Python, whose bytes someone else sends and receives. Nothing outlives it."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO

import numpy as np

from .channel import Channel, Message

Report = Callable[[Message], None]

_CHUNK_BYTES = 1 << 20
# As the command starts one: from these very files, which a cluster's node has not installed.
_BOOT = (
    "import runpy, sys, types; package = sys.modules['_elsewise'] = types.ModuleType('_elsewise'); "
    "package.__path__ = [sys.argv.pop(1)]; runpy.run_module('_elsewise.simulator', run_name='__main__')"
)


class WorkerProcess:
    """`report` gets its output as `bytes`, and at last why it is `gone`. Without a recipe, it is told an id."""

    def __init__(self, recipe: bytes | None, report: Report) -> None:
        watched, self._lifeline = os.pipe()
        posix = os.name == "posix"
        threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        own = {"PYTHONPATH": os.pathsep.join(sys.path), "ELSEWISE_LIFELINE": str(watched) if posix else ""}
        errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            [sys.executable, "-c", _BOOT, str(Path(__file__).parents[1])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            env=threads | dict(os.environ) | own,
            pass_fds=[watched] if posix else [],
            start_new_session=True,
        )
        os.close(watched)
        assert self._process.stdin
        self._input = self._process.stdin
        for work, *arguments in ((self._relay, report, errors), (self._watch,)):
            threading.Thread(target=work, args=arguments, name="elsewise simulator", daemon=True).start()
        if recipe is None:
            return
        with suppress(OSError):
            Channel(-1, self._input.fileno()).send({"type": "recipe", "pickle": np.frombuffer(recipe, np.uint8)})

    def write(self, data: bytes | None) -> None:
        """None closes its input. If it has died, the relay says so."""
        with suppress(OSError, ValueError):
            if data is None:
                self._input.close()
            else:
                self._input.write(data)
                self._input.flush()

    def kill(self) -> None:
        self._process.kill()

    def _watch(self) -> None:
        """Whatever it forked goes with it, which also ends the output that they share."""
        self._process.wait()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        os.close(self._lifeline)
        self.write(None)

    def _relay(self, report: Report, errors: IO[bytes]) -> None:
        assert self._process.stdout
        # A lost connection is noticed where it is read.
        with self._process.stdout as output, errors, suppress(Exception):
            while data := os.read(output.fileno(), _CHUNK_BYTES):
                report({"bytes": data})
            code = self._process.wait()
            errors.seek(max(0, errors.seek(0, os.SEEK_END) - 500))
            last = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            how = signal.Signals(-code).name if code < 0 else f"exit code {code}"
            report({"gone": f"it crashed with {how}" + (f" after printing: {last}" if last else "")})
