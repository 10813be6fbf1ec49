"""At which turn of a multi-agent episode each agent moved. An agent's own episode counts only its own moves."""

from typing import Any

from ..teams.turns import turn_text


class Turns:
    def __init__(self) -> None:
        self._turns: dict[str, dict[tuple[Any, int], int]] = {}

    def note(self, episode: Any) -> None:
        """After a reset or a step. An agent whose time has advanced has just been asked for a move."""
        for agent, own in getattr(episode, "agent_episodes", {}).items():
            self._turns.setdefault(episode.id_, {}).setdefault((agent, own.t), episode.env_t)

    def take(self, episode: str, agent: Any, start: int, count: int) -> dict[int, str]:
        """By row, for that many of the agent's moves from its own time `start`."""
        known = self._turns.get(episode)
        turns = [known.pop((agent, start + row), None) for row in range(count)] if known else []
        return {row: turn_text(episode[-15:], turn, agent) for row, turn in enumerate(turns) if turn is not None}

    def keep(self, episodes: set[str]) -> None:
        self._turns = {episode: turns for episode, turns in self._turns.items() if episode in episodes}
