"""Workers on a Ray cluster. Each is an actor that holds a `WorkerProcess` on its node, and passes its bytes along.

The nodes need only Ray and the environment: this package travels with the actor.
"""

import io
import logging
import os
import queue
import socket
import threading
import zipfile
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ..errors import ElsewiseError, cause_of
from .channel import Message
from .process import Report

_REACH_SECONDS = 5
_PLACE_SECONDS = 60


class Cluster:
    def __init__(self, address: str, workers: int) -> None:
        """A process that has joined a cluster stays with that one."""
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        try:
            import ray
        except ImportError:
            raise ElsewiseError("a Ray address needs Ray: pip install ray") from None
        try:
            if not ray.is_initialized():
                _reach(address)
                ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
        except Exception as error:
            raise ElsewiseError(f"cannot join the Ray cluster at {address}: {cause_of(error)}", "unavailable") from None
        self._ray: Any = ray
        self._host = self._ray.remote(_host_class())
        self._cpus = threading.Semaphore(workers)
        self._package = _zipped_package()

    def start(self, recipe: bytes | None, report: Report) -> "RayWorker":
        # The copy that draws comes on top of the workers, and must not wait for a CPU that they hold.
        has_cpu = self._cpus.acquire(blocking=False)
        placed = self._host.options(num_cpus=int(has_cpu), max_concurrency=3, scheduling_strategy="SPREAD")

        def heard(output: Message) -> None:
            if has_cpu and "gone" in output:
                self._cpus.release()
            report(output)

        return RayWorker(self._ray, placed.remote(self._package, recipe), heard)


class RayWorker:
    """As `WorkerProcess`."""

    def __init__(self, ray: Any, actor: Any, report: Report) -> None:
        self._ray, self._actor = ray, actor
        self._input: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._placed = actor.write.remote(b"")
        for work, *arguments in ((self._send,), (self._relay, report)):
            threading.Thread(target=work, args=arguments, name="elsewise simulator", daemon=True).start()

    def write(self, data: bytes | None) -> None:
        self._input.put(data)

    def kill(self) -> None:
        """The worker on the node ends with its actor."""
        self._ray.kill(self._actor)

    def _send(self) -> None:
        """One call at a time, because an actor with several threads may take them in any order."""
        data: bytes | None = b""
        while data is not None:
            data = self._input.get()
            self._ray.wait([self._actor.write.remote(data)])

    def _relay(self, report: Report) -> None:
        try:
            if not self._ray.wait([self._placed], timeout=_PLACE_SECONDS)[0]:
                raise ElsewiseError(f"no CPU came free in {_PLACE_SECONDS} s")
            while "gone" not in (output := self._ray.get(self._actor.read.remote())):
                report(output)
        except Exception as error:
            output = {"gone": f"on the Ray cluster: {' '.join(cause_of(error).split())[:500]}"}
        self.write(None)
        try:
            self.kill()
            report(output)
        except Exception:
            # Ray or the connection has been shut down, and nobody is left to tell.
            return


def _host_class() -> type:
    """A class that is made in a function is pickled whole, so a node need not be able to import it."""

    class Host:
        def __init__(self, package: bytes, recipe: bytes | None) -> None:
            import importlib
            import sys
            import tempfile
            import types

            import ray

            # Beside Ray's own files of this session, since an actor that is killed cannot tidy up.
            session = getattr(ray._private.worker._global_node, "get_session_dir_path", lambda: None)()
            folder = tempfile.mkdtemp(prefix="elsewise-", dir=session)
            zipfile.ZipFile(io.BytesIO(package)).extractall(folder)
            sys.modules["_elsewise"] = types.ModuleType("_elsewise")
            sys.modules["_elsewise"].__path__ = [folder]
            self._output: queue.SimpleQueue[Any] = queue.SimpleQueue()
            process = importlib.import_module("_elsewise.simulator.process")
            self._worker = process.WorkerProcess(recipe, self._output.put)

        def write(self, data: bytes | None) -> None:
            self._worker.write(data)

        def read(self) -> Any:
            return self._output.get()

    return Host


def _zipped_package() -> bytes:
    root, file = Path(__file__).parents[1], io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for path in root.rglob("*.py"):
            archive.write(path, path.relative_to(root))
    return file.getvalue()


def _reach(address: str) -> None:
    """Ray would go on trying a wrong address for many minutes, and takes "local" as leave to start a cluster."""
    if address == "auto":
        return
    parts = urlsplit(address if "://" in address else f"//{address}")
    if not (parts.hostname and parts.port):
        raise ElsewiseError("the address must be HOST:PORT, ray://HOST:PORT or auto")
    socket.create_connection((parts.hostname, parts.port), _REACH_SECONDS).close()
