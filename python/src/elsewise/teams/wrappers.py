"""PettingZoo wrappers that tell a TeamRecorder of every turn. They make no call that the loop has not made."""

from typing import Any

from pettingzoo.utils.wrappers import BaseParallelWrapper, BaseWrapper

from .recorder import TeamRecorder


class _Recording:
    env: Any

    def __init__(self, env: Any, recorder: TeamRecorder) -> None:
        super().__init__(env)  # type: ignore[call-arg]
        self.recorder = recorder

    def close(self) -> None:
        self.recorder.close()
        self.env.close()


class RecordedParallelEnv(_Recording, BaseParallelWrapper):  # type: ignore[misc]
    def reset(self, seed: Any = None, options: Any = None) -> Any:
        result = self.env.reset(seed=seed, options=options)
        self.recorder.reset(seed, options)
        self._see(*result)
        return result

    def step(self, actions: Any) -> Any:
        # A loop may pass actions for agents that are gone, and the environment may empty the dict.
        live = self.env.agents
        moves = {agent: action for agent, action in actions.items() if agent in live}
        observations, rewards, terminations, truncations, infos = result = self.env.step(actions)
        self.recorder.step(moves, rewards, terminations, truncations)
        self._see(observations, infos)
        for agent in terminations:
            if terminations[agent] or truncations.get(agent):
                self.recorder.leave(agent)
        return result

    def _see(self, observations: Any, infos: Any) -> None:
        for agent, observation in observations.items():
            self.recorder.see(agent, observation, infos.get(agent) if infos else None)


class RecordedTurnBasedEnv(_Recording, BaseWrapper):  # type: ignore[misc]
    def reset(self, seed: Any = None, options: Any = None) -> None:
        self.env.reset(seed=seed, options=options)
        self.recorder.reset(seed, options)

    def observe(self, agent: Any) -> Any:
        observation = self.env.observe(agent)
        if agent == self.env.agent_selection:
            self.recorder.see(agent, observation, self.env.infos.get(agent))
        return observation

    def last(self, observe: bool = True) -> Any:
        result = self.env.last(observe)
        if observe:
            self.recorder.see(self.env.agent_selection, result[0], result[4])
        return result

    def step(self, action: Any) -> None:
        env = self.env
        agent = env.agent_selection
        # An agent that is done takes one more, empty step, by which it leaves.
        is_done = env.terminations.get(agent, True) or env.truncations.get(agent)
        env.step(action)
        if is_done:
            self.recorder.leave(agent)
        else:
            self.recorder.step({agent: action}, env.rewards, env.terminations, env.truncations)
