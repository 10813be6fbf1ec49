"""Records all agents of a PettingZoo environment. Once it is made, it raises nothing and never blocks."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from .. import lifetime
from ..agents.allowance import Allowance
from ..errors import ElsewiseError, Shield
from ..identity import new_id
from ..options import Options, checked, disabled, run_name
from ..spec import spec_of
from ..starts import Starts
from ..steps import SKIPPED, Episodes
from .member import Member
from .stream import MemberStream
from .turns import member_run, turn_text
from .views import space_without_mask

if TYPE_CHECKING:
    from typing_extensions import Unpack

MOST_AGENTS = 64
"""Each has a run, a socket and a thread."""


class TeamRecorder:
    """`model`, `witness`, `memory`, `features` and `actions` are each one for all agents, or a dict by agent."""

    def __init__(
        self,
        env: Any,
        model: Any = None,
        witness: Any = None,
        *,
        memory: Any = 0,
        gamma: float | None = None,
        **options: "Unpack[Options]",
    ) -> None:
        given = checked(options)
        self.team = run_name(given, getattr(env, "metadata", {}).get("name"))
        self._members = {} if disabled() else _members_of(env, self.team, model, witness, memory, gamma, given)
        self._episodes, self._allowance, self._shield = Episodes(given.get("share", 1)), Allowance(), Shield()
        self._episode, self._game, self._turn = SKIPPED, "", 0
        self._starts = Starts(env)
        self._start: str | None = None

    @property
    def runs(self) -> dict[Any, str]:
        """The name of each agent's run."""
        return {agent: member.run for agent, member in self._members.items()}

    def reset(self, seed: Any, options: Any) -> None:
        self._episode, self._game, self._turn = self._episodes.start(), new_id()[-15:], 0
        if self._members:
            self._shield("an episode's start was missed", self._starts.note, [0], seed, options)
        self._start = self._starts.take().get(0)
        for member in self._members.values():
            member.begin()

    def see(self, agent: Any, observation: Any, info: Any) -> None:
        if member := self._recorded(agent):
            self._shield("an observation was missed", member.see, observation, info)

    def step(self, actions: Mapping[Any, Any], rewards: Any, terminations: Any, truncations: Any) -> None:
        """One turn, in which these agents moved. The others may have been rewarded, or have come to their end."""
        for agent, action in actions.items():
            if member := self._recorded(agent):
                move = action, self._episode, turn_text(self._game, self._turn, agent), self._start, self._allowance
                if not self._shield("a step was dropped", member.move, *move) and member.stream:
                    member.stream.link.outbox.drop(1)
        self._turn += 1
        self._shield("a reward was missed", self._credit, rewards, terminations, truncations)

    def leave(self, agent: Any) -> None:
        if member := self._recorded(agent):
            member.leave()

    def updating(self) -> None:
        """Call it just before the agents learn. Weights that change in place are noticed without it."""
        for stream in self._streams():
            stream.end_version()

    def flush(self) -> None:
        """Sends the settled steps so far, and the agents as they are now."""
        for stream in self._streams():
            stream.pause()

    def close(self) -> None:
        """Happens by itself at exit."""
        self._episode = SKIPPED
        lifetime.close(*self._streams())

    def _streams(self) -> list[MemberStream]:
        return [stream for member in self._members.values() if (stream := member.own_stream)]

    def _recorded(self, agent: Any) -> Member | None:
        return None if self._episode == SKIPPED else self._members.get(agent)

    def _credit(self, rewards: Any, terminations: Any, truncations: Any) -> None:
        for agent in terminations:
            if member := self._recorded(agent):
                member.credit(rewards.get(agent, 0), terminations[agent], truncations.get(agent))


def _members_of(
    env: Any, team: str, model: Any, witness: Any, memory: Any, gamma: float | None, options: Options
) -> dict[Any, Member]:
    agents = list(getattr(env, "possible_agents", []))
    if not 0 < len(agents) <= MOST_AGENTS:
        raise ElsewiseError(f"a team needs 1 to {MOST_AGENTS} possible_agents, but has {len(agents)}")

    def own(given: Any, agent: Any) -> Any:
        if not (isinstance(given, Mapping) and any(key in agents for key in given)):
            return given
        if strangers := [key for key in given if key not in agents]:
            raise ElsewiseError(f"there is no agent {strangers[0]!r}; the environment has {agents}")
        return given.get(agent)

    members: dict[Any, Member] = {}
    for agent in agents:
        run = member_run(team, agent)
        if any(member.run == run for member in members.values()):
            run += f"-at-{len(members)}"
        names = {key: own(options.get(key), agent) for key in ("features", "actions")}
        its = checked({**options, **names, "run": run})  # type: ignore[typeddict-item]
        observed = space_without_mask(env.observation_space(agent))
        spec = spec_of(observed, env.action_space(agent), its, team=team, gamma=gamma)
        policy = own(model, agent)
        # An agent that a dict of models leaves out, such as a random opponent, has no witness.
        ask = None if policy is None and model is not None else own(witness, agent)
        members[agent] = Member(run, spec, its, policy, ask, own(memory, agent) or 0)
    return members
