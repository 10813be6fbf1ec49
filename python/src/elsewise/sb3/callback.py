"""Follows `learn`, and keeps one run for each model."""

import weakref
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.off_policy_algorithm import OffPolicyAlgorithm
from stable_baselines3.common.on_policy_algorithm import OnPolicyAlgorithm

from .. import lifetime
from ..errors import ElsewiseError, Shield
from ..findings import Entries, Findings
from ..options import Options, checked, disabled
from .tap import Tap, untap
from .training import Training

if TYPE_CHECKING:
    from typing_extensions import Unpack

_trainings: dict["weakref.ref[Any]", Training] = {}


class ElsewiseCallback(BaseCallback):
    """Records a model's training, and supplies its policy as the witness.

    `infos` names keys of the environment's info to record as outcomes. Further calls of `learn` on the same model
    continue its run, with this callback or a new one. `log` also writes drivers and example explanations to the
    model's logger.
    """

    def __init__(self, *, infos: Sequence[str] = (), log: bool = False, **options: "Unpack[Options]") -> None:
        super().__init__()
        self._options = checked(options)
        self._infos = [infos] if isinstance(infos, str) else list(infos)
        self._log = log
        self._findings: Findings | None = None
        self._shield = Shield()
        self._training: Training | None = None
        self._tapped = False
        self._run = options.get("run")

    @property
    def run(self) -> str | None:
        """The run's name, once training has started."""
        return self._training.stream.link.run if self._training else self._run

    @property
    def dropped(self) -> int:
        return self._training.stream.link.outbox.dropped if self._training else 0

    def close(self) -> None:
        """Finishes the run. Happens by itself at exit, and soon after the model is no longer used."""
        if self._training:
            lifetime.close(self._training.stream)

    def __getstate__(self) -> dict[str, Any]:
        # The next `learn` supplies these again, and they hold environments, modules and loggers.
        return {
            **vars(self),
            "_run": self.run,
            "_training": None,
            "_findings": None,
            "model": None,
            "parent": None,
            "locals": {},
            "globals": {},
        }

    def _on_training_start(self) -> None:
        self._training = self._findings = None
        if not disabled():
            self._shield("this training is not recorded", self._begin)

    def _begin(self) -> None:
        # A training that failed has left its tap.
        untap(self.model)
        if self.locals.get("async_eval"):
            raise ElsewiseError("with async_eval, its steps are taken in other processes and never come back")
        for model, training in list(_trainings.items()):
            if model() is None:
                training.stream.finish()
            if training.stream.closed:
                del _trainings[model]
        earlier = _trainings.get(weakref.ref(self.model))
        names = (None, earlier.stream.link.run, earlier.stream.link.asked_name) if earlier else ()
        stream = earlier.stream if earlier and self._options.get("run") in names else None
        if earlier and not stream:
            earlier.stream.finish()
        self._training = _trainings[weakref.ref(self.model)] = Training(
            self.model, self._options, earlier if stream else None
        )
        self._findings = Findings(self._training.stream.link) if self._log else None
        self._tapped = not isinstance(self.model, OnPolicyAlgorithm | OffPolicyAlgorithm)
        if self._tapped:
            self.model.env = Tap(self.model.env, self._record_reset, self._record_step)

    def _on_step(self) -> bool:
        if not self._tapped:
            self._record_step(self.locals)
        return True

    def _record_step(self, found: dict[str, Any]) -> None:
        training = self._training
        if training and not self._shield("a step was dropped", training.step, found, self._infos):
            training.stream.link.outbox.drop(training.count)
            training.lanes.restart(range(training.count))

    def _record_reset(self, seen: Any) -> None:
        if self._training:
            self._shield("a reset was not recorded", self._training.reset, seen)

    def _on_rollout_end(self) -> None:
        if not self._training:
            return
        if self._findings:
            self._write(self._findings.take())
        stream = self._training.stream
        if isinstance(self.model, OffPolicyAlgorithm):
            # An off-policy rollout is often one step, and a pass for each would slow training by a tenth or more.
            if self.model.num_timesteps > self.model.learning_starts:
                stream.end_version(sparing=True)
        elif stream.watched and self.model.get_vec_normalize_env():
            # VecNormalize's statistics change the agent between updates too, which has to be found out by asking.
            stream.label()
        else:
            stream.end_version()

    def _on_training_end(self) -> None:
        untap(self.model)
        if self._training:
            self._training.stream.pause(finished=True)
        if self._findings and (entries := self._findings.last()):
            self._write(entries)
            self.logger.dump(self.num_timesteps)

    def _write(self, entries: Entries) -> None:
        # The terminal's table cuts long names short, and fails if two are then the same.
        for name, value in entries.items():
            self.logger.record(name, value, exclude=("stdout", "log"))
