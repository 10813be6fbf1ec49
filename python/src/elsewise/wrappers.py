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


if hasattr(gymnasium.vector, "VectorWrapper"):

    class RecordedVectorEnv(_Recording, gymnasium.vector.VectorWrapper):
        pass

else:

    class RecordedVectorEnv(_Recording, gymnasium.vector.VectorEnvWrapper):  # type: ignore[name-defined, no-redef, misc]
        """Before Gymnasium 1.0, any vector environment can also be stepped in two halves."""

        def step_async(self, actions: Any) -> None:
            self._actions = actions
            self.env.step_async(actions)

        def step_wait(self) -> Any:
            result = self.env.step_wait()
            self.recorder.step(self._actions, *result)
            return result


def recorded(env: Any, recorder: Recorder) -> Any:
    # Before Gymnasium 1.0, a vector may lie within a wrapper for single environments.
    kind = RecordedVectorEnv if isinstance(env, gymnasium.vector.VectorEnv) else RecordedEnv
    return kind(env, recorder)
