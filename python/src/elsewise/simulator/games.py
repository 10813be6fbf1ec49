"""PettingZoo's two kinds of environment, and RLlib's multi-agent kind, as a series of turns."""

from dataclasses import dataclass, field
from typing import Any

from ..teams.views import is_team, is_turn_based, mask_of, space_without_mask, without_mask


@dataclass
class Turn:
    """What came of a reset or a step."""

    seen: dict[str, tuple[Any, Any]] = field(default_factory=dict)
    """The observation and the mask of each agent that moves next, or has just ended."""
    movers: list[str] = field(default_factory=list)
    rewards: dict[str, float] = field(default_factory=dict)
    ended: dict[str, tuple[bool, bool]] = field(default_factory=dict)
    """Whether it terminated, and whether it was truncated."""


class Game:
    """Several agents may move at once. They are known by their names as text, as in a run."""

    def __init__(self, env: Any) -> None:
        self.env = env
        self.ids = {str(agent): agent for agent in env.possible_agents or env.agents}
        self._is_pettingzoo = is_team(env)

    def spaces(self, name: str) -> tuple[Any, Any]:
        env, agent = self.env, self.ids[name]
        if self._is_pettingzoo:
            return space_without_mask(env.observation_space(agent)), env.action_space(agent)
        return space_without_mask(env.get_observation_space(agent)), env.get_action_space(agent)

    def first_turn(self, reset: Any) -> Turn:
        """From what the environment's reset has just returned."""
        observations, infos = reset
        return self._turn(observations, {}, {}, {}, infos)

    def step(self, actions: dict[str, Any]) -> Turn:
        return self._turn(*self.env.step({self.ids[name]: action for name, action in actions.items()}))

    def _turn(self, observations: Any, rewards: Any, terminations: Any, truncations: Any, infos: Any) -> Turn:
        turn = Turn(rewards={str(agent): float(reward) for agent, reward in rewards.items()})
        for name, agent in self.ids.items():
            terminated, truncated = (bool(of.get(agent) or of.get("__all__")) for of in (terminations, truncations))
            if terminated or truncated:
                turn.ended[name] = terminated, truncated
            if agent in observations:
                turn.seen[name] = self._view(observations[agent], (infos or {}).get(agent))
                if name not in turn.ended and (not self._is_pettingzoo or agent in self.env.agents):
                    turn.movers.append(name)
        return turn

    def _view(self, observation: Any, info: Any) -> tuple[Any, Any]:
        return without_mask(observation), mask_of(observation, info)


class TurnBasedGame(Game):
    def first_turn(self, reset: Any) -> Turn:
        return self._next(Turn())

    def step(self, actions: dict[str, Any]) -> Turn:
        self.env.step(*actions.values())
        return self._next(Turn(rewards={str(agent): float(reward) for agent, reward in self.env.rewards.items()}))

    def _next(self, turn: Turn) -> Turn:
        """Lets those that are done leave, up to the next agent that moves."""
        while self.env.agents and not turn.movers:
            name = str(self.env.agent_selection)
            observation, _, terminated, truncated, info = self.env.last()
            turn.seen[name] = self._view(observation, info)
            if terminated or truncated:
                turn.ended[name] = bool(terminated), bool(truncated)
                self.env.step(None)
            else:
                turn.movers.append(name)
        return turn


def game_of(env: Any) -> Game:
    return TurnBasedGame(env) if is_turn_based(env) else Game(env)
