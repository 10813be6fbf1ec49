"""One agent's seat in a game of several, as a Gymnasium environment.

The others move as they were recorded to until this agent departs from the recording. From then on, the command is
asked what their policies prefer.
"""

import pickle
from collections import Counter
from typing import Any

import gymnasium
import numpy as np

from ..arrays import Array
from ..environments.making import function_named
from ..errors import ElsewiseError
from ..spaces import Layout, describe
from .channel import Channel, Message
from .games import Game, Turn, game_of
from .starts import Resetter


class Seat(gymnasium.Env[Any, Any]):
    """Its rewards are those of `scored`, or else its own. An episode begins with `begin`."""

    def __init__(self, game: Game, agent: str, scored: str | None, channel: Channel) -> None:
        if agent not in game.ids:
            raise ElsewiseError(f'it has no agent "{agent}", but {list(game.ids)}')
        self._game, self._channel, self._given_scored = game, channel, scored
        self.observation_space, self.action_space = game.spaces(agent)
        self._layouts = {name: [Layout(describe(space)) for space in game.spaces(name)] for name in game.ids}
        self._resetter = Resetter(game.env, channel.pulse)
        # Some games make their generator at their first reset.
        game.env.reset(seed=0)
        self._has_generator = hasattr(game.env.unwrapped, "np_random")

    def begin(self, start: Message) -> Any:
        """Starts the game as the recorded one was started. The start's `seat` names the agent, and has all moves."""
        if "seat" not in start:
            # The worker only wants to see the shape of an observation.
            return self.observation_space.sample(), {}
        self._agent, self._recorded = start["seat"]["agent"], start["seat"]["moves"]
        self._scored = self._given_scored or self._agent
        self._times: Counter[str] = Counter()
        self._asked: set[str] = set()
        self._ended: dict[str, tuple[bool, bool]] = {}
        self._departed, self._reward = False, 0.0
        self._seen: tuple[Any, Any] = self.observation_space.sample(), None
        if "after" in start and not self._has_generator:
            # It was recorded inside a wrapper, such as RLlib's, whose generator the game never drew from.
            start = {"seed": 0}
        self._play_on(self._game.first_turn(self._resetter.reset(start)))
        return self._shown()

    def step(self, action: Any) -> Any:
        # Those who move at the same moment cannot know of this action yet.
        others = {name: self._move_of(name) for name in self._turn.movers if name != self._agent}
        recorded, flat = self._next_recorded(self._agent), self._layouts[self._agent][1].flat(action, 1)[0]
        self._departed |= recorded is None or not np.allclose(flat, recorded, rtol=1e-6, atol=0)
        self._play_on(self._game.step({name: others.get(name, action) for name in self._turn.movers}))
        reward, self._reward = self._reward, 0.0
        observation, info = self._shown()
        ending = (False, False) if self._agent in self._turn.movers else self._ended.get(self._agent, (True, False))
        return observation, reward, *ending, info

    def render(self) -> Any:
        return self._game.env.render()

    def close(self) -> None:
        self._game.env.close()

    def _play_on(self, turn: Turn) -> None:
        """Up to this agent's next move or, if it has none, to the end of the scored agent's episode."""
        while True:
            self._turn = turn
            self._reward += turn.rewards.get(self._scored, 0)
            self._ended |= turn.ended
            self._seen = turn.seen.get(self._agent, self._seen)
            if not turn.movers or self._agent in turn.movers or {self._agent, self._scored} <= self._ended.keys():
                return
            self._channel.pulse()
            turn = self._game.step({name: self._move_of(name) for name in turn.movers})

    def _shown(self) -> tuple[Any, dict[str, Any]]:
        observation, mask = self._seen
        if mask is None:
            return observation, {}
        # Nothing is legal once the game is over, but the agent is asked about a rollout's last observation too.
        return observation, {"action_mask": mask if self._agent in self._turn.movers else np.ones_like(mask)}

    def _next_recorded(self, name: str) -> Array | None:
        moves, time = self._recorded.get(name, []), self._times[name]
        self._times[name] += 1
        return np.array(moves[time]) if time < len(moves) else None

    def _move_of(self, name: str) -> Any:
        observations, actions = self._layouts[name]
        time, flat = self._times[name], self._next_recorded(name)
        if self._departed or flat is None:
            observation, mask = self._turn.seen[name]
            asking = {"agent": name, "time": time, "joins": name not in self._asked, "mask": mask}
            self._asked.add(name)
            self._channel.send({"type": "act", "observations": observations.split(observation, 1), **asking})
            flat = self._channel.receive()["action"]
        return _nested(actions, flat)


def _nested(layout: Layout, flat: Array) -> Any:
    if layout.space["type"] == "Discrete":
        return int(flat[0])
    ends = np.cumsum([leaf[0].size for leaf in layout.example()])
    return layout.join(leaf[0] for leaf in layout.typed(np.split(flat, ends[:-1])))


def seat_of(request: Message, channel: Channel) -> Seat:
    make = pickle.loads(request["recipe"]) if request["recipe"] else request["env"]
    make = function_named(make) if isinstance(make, str) else make
    env: Any = make() if callable(make) else make
    if not hasattr(env, "possible_agents"):
        raise ElsewiseError(
            "the run is one of a team, so name a function that makes the environment of all its agents, "
            "as in pettingzoo.classic.tictactoe.tictactoe:env"
        )
    env.unwrapped.render_mode = request["options"].get("render_mode")
    return Seat(game_of(env), request["agent"], request.get("scored"), channel)
