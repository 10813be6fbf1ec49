"""Gymnasium wrappers that tell a Recorder of every reset and step."""

from typing import Any

import gymnasium

from .recorder import Recorder


class _Recording:
    env: Any

    def __init__(self, env: Any, recorder: Recorder) -> None:
        super().__init__(env)  # type: ignore[call-arg]
        self.recorder = recorder

    def reset(self, **arguments: Any) -> Any:
        # Read first, because the environment takes the mask out of the options.
        options = dict(arguments.get("options") or {})
        mask = options.pop("reset_mask", None)
        result = self.env.reset(**arguments)
        self.recorder.reset(result[0], mask, seed=arguments.get("seed"), options=options)
        return result

    def step(self, action: Any) -> Any:
        result = self.env.step(action)
        self.recorder.step(action, *result)
        return result

    def close(self, **arguments: Any) -> None:
        self.recorder.close()
        self.env.close(**arguments)


class RecordedEnv(_Recording, gymnasium.Wrapper[Any, Any, Any, Any]):
    pass


class RecordedVectorEnv(_Recording, gymnasium.vector.VectorWrapper):
    pass
