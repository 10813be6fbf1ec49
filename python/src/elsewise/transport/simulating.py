"""Offers a simulator to a run. Its workers are processes of this Python, and the server sends and receives their bytes.

A worker makes its own copy of the environment, so the user's is never stepped.
"""

import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

import numpy as np
from websockets.sync.client import ClientConnection

from ..errors import ElsewiseError, cause_of
from ..simulator.channel import Channel
from .address import Address
from .lending import Lender
from .wire import Message, pack

_CHUNK_BYTES = 1 << 20


class Recipe:
    """How a worker makes the environment: from its id, a function that makes it, or a copy of it."""

    def __init__(self, env: Any) -> None:
        try:
            import cloudpickle
            import gymnasium
        except ImportError:
            raise ElsewiseError("a simulator needs Gymnasium: pip install gymnasium") from None
        if not (isinstance(env, str | gymnasium.Env) or callable(env)):
            raise ElsewiseError(f"env must be a Gymnasium environment, its id or a function, but is {env!r:.80}")
        named = env if isinstance(env, str) else getattr(getattr(env, "spec", None), "id", None)
        self.name: str = named or getattr(env, "__name__", None) or type(getattr(env, "unwrapped", env)).__name__
        try:
            # An id that this script registered means nothing to another process.
            self.pickle: bytes = cloudpickle.dumps(gymnasium.registry.get(env, env) if isinstance(env, str) else env)
        except Exception as error:
            raise ElsewiseError(
                f"cannot copy the environment ({cause_of(error)}): give a function that makes it"
            ) from None


class SimulatorLoan(Lender):
    def __init__(self, recipe: Recipe, workers: int, target: Callable[[], tuple[Address, str] | None]) -> None:
        if not (isinstance(workers, int) and 1 <= workers <= 1024):
            raise ElsewiseError(f"workers must be a whole number from 1 to 1024, but is {workers!r}")
        self._recipe = recipe
        self._workers: dict[str, _Worker] = {}
        super().__init__({"topic": "simulator", "name": recipe.name[:256], "workers": workers}, target)

    def handle(self, event: Message, connection: ClientConnection) -> None:
        name, deed = event["worker"], event["do"]
        if deed == "start":

            def report(output: Message) -> None:
                if "gone" in output:
                    self._workers.pop(name, None)
                connection.send(pack({"type": "simulated", "worker": name, **output}))

            self._workers[name] = _Worker(self._recipe, report)
        elif worker := self._workers.get(name):
            worker.kill() if deed == "kill" else worker.write(event.get("bytes"))

    def disconnected(self) -> None:
        for worker in list(self._workers.values()):
            worker.kill()


class _Worker:
    def __init__(self, recipe: Recipe, report: Callable[[Message], None]) -> None:
        watched, self._lifeline = os.pipe()
        posix = os.name == "posix"
        threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        own = {"PYTHONPATH": os.pathsep.join(sys.path), "ELSEWISE_LIFELINE": str(watched) if posix else ""}
        errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            [sys.executable, "-m", "elsewise.simulator"],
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
        with suppress(OSError):
            Channel(-1, self._input.fileno()).send({"type": "recipe", "pickle": np.frombuffer(recipe.pickle, np.uint8)})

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

    def _relay(self, report: Callable[[Message], None], errors: IO[bytes]) -> None:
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
