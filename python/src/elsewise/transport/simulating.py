"""Offers a simulator to a run. Its workers are processes of this Python or Ray's, and the server has their bytes.

A worker makes its own copy of the environment, so the user's is never stepped.
"""

from collections.abc import Callable
from typing import Any

from websockets.sync.client import ClientConnection

from ..errors import ElsewiseError, cause_of
from ..simulator.cluster import Cluster, RayWorker
from ..simulator.process import WorkerProcess
from ..teams.views import is_team
from .address import Address
from .lending import Lender
from .wire import Message, pack


class Recipe:
    """How a worker makes the environment: from its id, a function that makes it, or a copy of it."""

    def __init__(self, env: Any) -> None:
        try:
            import cloudpickle
            import gymnasium
        except ImportError:
            raise ElsewiseError("a simulator needs Gymnasium: pip install gymnasium") from None
        if not (isinstance(env, str | gymnasium.Env) or is_team(env) or callable(env)):
            raise ElsewiseError(f"env must be an environment, its Gymnasium id or a function, but is {env!r:.80}")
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
    def __init__(
        self, recipe: Recipe, workers: int, target: Callable[[], tuple[Address, str] | None], ray: str | None = None
    ) -> None:
        if not (isinstance(workers, int) and 1 <= workers <= 1024):
            raise ElsewiseError(f"workers must be a whole number from 1 to 1024, but is {workers!r}")
        self._recipe = recipe
        self._workers: dict[str, WorkerProcess | RayWorker] = {}
        self._start = WorkerProcess if ray is None else Cluster(ray, workers).start
        super().__init__({"topic": "simulator", "name": recipe.name[:256], "workers": workers}, target)

    def handle(self, event: Message, connection: ClientConnection) -> None:
        name, deed = event["worker"], event["do"]
        if deed == "start":

            def report(output: Message) -> None:
                if "gone" in output:
                    self._workers.pop(name, None)
                connection.send(pack({"type": "simulated", "worker": name, **output}))

            self._workers[name] = self._start(self._recipe.pickle, report)
        elif worker := self._workers.get(name):
            worker.kill() if deed == "kill" else worker.write(event.get("bytes"))

    def disconnected(self) -> None:
        for worker in list(self._workers.values()):
            worker.kill()
