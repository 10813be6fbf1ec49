"""The hooks. RLlib makes one instance on the driver and one in each EnvRunner."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from ray.rllib.callbacks.callbacks import RLlibCallback

from ..errors import Shield, say
from ..options import Options, checked, disabled
from .driver import Driver
from .runner import runner_of

if TYPE_CHECKING:
    from typing_extensions import Unpack


class ElsewiseCallback(RLlibCallback):  # type: ignore[misc]
    """Every EnvRunner streams its own steps into one run, and the driver supplies the witness."""

    options: ClassVar[Options] = {}
    log: ClassVar[bool] = False

    @classmethod
    def using(cls, *, log: bool = False, **options: "Unpack[Options]") -> type["ElsewiseCallback"]:
        """A class, as `config.callbacks` wants, that has these options.

        `log` adds drivers and example explanations to the results of `train`, which Tune gives to its loggers.
        """
        return type(cls.__name__, (cls,), {"options": checked(options), "log": log})

    def __init__(self) -> None:
        super().__init__()
        self._shield = Shield()
        self._driver: Driver | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_driver": None}

    def on_algorithm_init(self, *, algorithm: Any, **_: Any) -> None:
        # A checkpoint is loaded after this hook, and it is by its weights that a resumed agent finds its run.
        if not disabled():
            algorithm.step = partial(self._first_step, algorithm, algorithm.step)

    def _first_step(self, algorithm: Any, step: Callable[[], Any]) -> Any:
        algorithm.step = step
        self._shield("this training is not recorded", self._begin, algorithm)
        return step()

    def _begin(self, algorithm: Any) -> None:
        self._driver = Driver(algorithm, self.options, self.log)
        self._driver.share(algorithm)

    def on_train_result(self, *, algorithm: Any, result: Any = None, **_: Any) -> None:
        if self._driver:
            self._shield("the runners did not get the new critic", self._driver.share, algorithm)
        if self._driver and self._driver.findings and result is not None:
            result.update(self._driver.findings.take())

    on_checkpoint_loaded = on_train_result

    def on_env_runners_recreated(
        self, *, algorithm: Any, env_runner_indices: list[int], is_evaluation: bool, **_: Any
    ) -> None:
        if self._driver and not is_evaluation:
            say(
                f"EnvRunners {env_runner_indices} restarted: their open episodes are cut off, and unsent steps are lost"
            )
            self.on_train_result(algorithm=algorithm)

    def on_environment_created(self, *, env_runner: Any, **_: Any) -> None:
        self._shield("raw observations are not available", runner_of(env_runner).tap, env_runner)

    def on_episode_step(self, *, episode: Any, env_runner: Any, env_index: int, **_: Any) -> None:
        self._shield("an observation was missed", runner_of(env_runner).observe, episode.id_, env_index)
        self._shield("a turn was missed", runner_of(env_runner).turns.note, episode)

    def on_episode_start(self, *, episode: Any, env_runner: Any, env_index: int, **_: Any) -> None:
        self._shield("an observation was missed", runner_of(env_runner).begin, episode.id_, env_index)
        self._shield("a turn was missed", runner_of(env_runner).turns.note, episode)

    def on_sample_end(self, *, env_runner: Any = None, samples: Any, **_: Any) -> None:
        if env_runner is not None:
            self._shield("steps were not recorded", runner_of(env_runner).record, samples, env_runner.module)
