"""PettingZoo's environments, with a run for each agent."""

import json
import sys
from typing import ClassVar

import numpy as np
import pytest
import torch
from gymnasium import spaces
from harness import elsewise as command
from harness import until
from pettingzoo import ParallelEnv
from pettingzoo.classic.tictactoe import tictactoe
from pettingzoo.test import api_test, parallel_api_test
from torch import nn

import elsewise

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class Bridge(ParallelEnv):
    """Both agents must follow the signal at each of six steps. One wrong move loses the reward at the end."""

    metadata: ClassVar = {"name": "bridge"}
    possible_agents: ClassVar = ["ann", "bob"]
    observed, chosen = spaces.Box(-1, 1, (2,)), spaces.Discrete(2)

    def observation_space(self, agent):
        return self.observed

    def action_space(self, agent):
        return self.chosen

    def reset(self, seed=None, options=None):
        self.random, self.agents, self.time, self.broken = np.random.default_rng(seed), ["ann", "bob"], 0, False
        return self.show(), {agent: {} for agent in self.agents}

    def show(self):
        self.seen = {agent: self.random.uniform(-1, 1, 2).astype(np.float32) for agent in self.possible_agents}
        return dict(self.seen)

    def step(self, actions):
        self.broken |= any(action != (self.seen[agent][0] > 0) for agent, action in actions.items())
        self.time += 1
        over = self.time == 6
        self.agents = [] if over else self.agents
        results = float(over and not self.broken), over, False, {}
        return self.show(), *(dict.fromkeys(self.possible_agents, result) for result in results)


class WindyBridge(Bridge):
    """It keeps its generator from one game to the next, as Gymnasium's do. An option makes its signals fainter."""

    def reset(self, seed=None, options=None):
        if seed is not None or not hasattr(self, "np_random"):
            self.np_random = np.random.default_rng(seed)
        self.random, self.agents, self.time, self.broken = self.np_random, ["ann", "bob"], 0, False
        self.strength = (options or {}).get("strength", 1)
        return self.show(), {agent: {} for agent in self.agents}

    def show(self):
        return {agent: seen * self.strength for agent, seen in super().show().items()}


class Follower(nn.Module):
    def __init__(self, gain):
        super().__init__()
        self.weights = nn.Parameter(torch.tensor([[-gain, gain], [0.0, 0.0]]))

    def forward(self, seen):
        return {"logits": seen @ self.weights}


class Tactician(nn.Module):
    """Completes a line of its own, or else blocks one, or else prefers the centre."""

    def __init__(self):
        super().__init__()
        self.register_buffer("lines", torch.tensor([[float(cell in line) for cell in range(9)] for line in LINES]))
        self.liking = nn.Parameter(torch.tensor([0.5, 0.1, 0.4, 0.15, 0.9, 0.2, 0.3, 0.05, 0.35]))

    def forward(self, board):
        own, other = (torch.relu(board.reshape(-1, 9, 2)[..., i].float() @ self.lines.T - 1) for i in (0, 1))
        return {"logits": (20 * own + 5 * other) @ self.lines + self.liking}


def preferred(model, seen, mask=1):
    return int(np.where(mask, model(torch.tensor(seen)[None])["logits"][0].detach().numpy(), -np.inf).argmax())


def cross(env, models, seed, blunder=None, options=None):
    observations, _ = env.reset(seed=seed, options=options)
    for time in range(6):
        actions = {agent: preferred(models[agent], observations[agent]) for agent in env.agents}
        observations, *_ = env.step({agent: action ^ ((agent, time) == blunder) for agent, action in actions.items()})


def play(env, choose):
    env.reset()
    for turn, _ in enumerate(env.agent_iter()):
        seen, _, terminated, truncated, _ = env.last()
        env.step(None if terminated or truncated else choose(turn, seen))


def team_at(run, step, **params):
    return run.server.request({"type": "view", "run": run.name, "name": "team", "params": {"step": step, **params}}, 60)


def test_a_rescue_names_the_teammate_who_blundered_and_the_move(server):
    models = {"ann": Follower(1.0), "bob": Follower(3.0)}
    env = elsewise.watch(Bridge(), models, run="bridge", features=["signal", "noise"], actions=["left", "right"])
    for seed in range(40):
        cross(env, models, seed, {1: ("bob", 3), 2: ("ann", 2)}.get(seed))
    env.close()
    assert env.recorder.runs == {"ann": "bridge-ann", "bob": "bridge-bob"}
    ann, bob = server.stored("bridge-ann"), server.stored("bridge-bob")
    np.testing.assert_allclose(ann["logits"][:, 1], ann["observation"][:, 0], atol=1e-6)
    np.testing.assert_allclose(bob["logits"][:, 1], 3 * bob["observation"][:, 0], atol=1e-6)

    with elsewise.connect("bridge-ann", env=lambda: Bridge()) as run:
        rescue = run.rescue(episode=1)
        took = int(bob["action"][9])
        assert rescue["team"] == {
            **{"agent": "bob", "run": "bridge-bob", "episode": 1, "time": 3, "step": 9, "turn": 3},
            **{"action": 1 - took, "instead_of": took},
        }
        assert (rescue.before["return"], rescue.after["return"]) == (0, 1)
        assert rescue.text.startswith("In episode 1 ann would have had a return of 1 instead of 0 if bob had")
        names = ["left", "right"]
        assert rescue.text.endswith(
            f"bob at its step 3, turn 3 of the game: {names[1 - took]} instead of {names[took]}."
        )
        request = {"type": "view", "run": run.name, "name": "futures", "params": {"answer": dict(rescue)}}
        assert [film["returns"][-1] for film in run.server.request(request, 120)["films"]] == [0, 1]
        own = run.rescue(episode=2)["team"]
        assert (own["agent"], own["time"]) == ("ann", 2)

        answer = run.explain(step=0, goals=elsewise.change(), timeout=240)
        assert answer.evidence == "agent" and answer.observation[0] * ann["observation"][0, 0] <= 0


@pytest.mark.parametrize(
    ("game", "seeds", "options"),
    [(WindyBridge, [7, None], None), (WindyBridge, [7, 8], {"strength": 0.5}), (Bridge, [None, None], None)],
)
def test_a_game_with_chance_is_rescued_without_a_seed_or_with_options(server, game, seeds, options):
    given, models = game(), dict.fromkeys(game.possible_agents, Follower(1.0))
    env = elsewise.watch(given, models, run=f"chance-{seeds[0]}-{seeds[1]}")
    for seed in seeds:
        cross(env, models, seed, ("bob", 3), options)
    env.close()
    with elsewise.connect(env.recorder.runs["ann"], env=given) as run:
        if game is Bridge:
            with pytest.raises(elsewise.ElsewiseError, match=r"does not match the run.*or from np_random"):
                run.rescue(episode=1, by=1)
        else:
            move = run.rescue(episode=1, by=1)["team"]
            assert (move["agent"], move["time"]) == ("bob", 3)


def test_turns_have_masks_and_late_rewards_and_an_opponent_is_not_asked_to_lose(server, eager, monkeypatch):
    cells = [f"{column}{row}" for column in "abc" for row in "123"]
    env = elsewise.watch(tictactoe.env(), Tactician(), run="noughts", actions=cells)
    # The second player leaves the diagonal open at its second move.
    script = {0: 4, 1: 1, 2: 0, 3: 5, 4: 8}
    play(env, lambda turn, _: script[turn])
    script = {0: 4, 1: 0, 2: 2, 3: 1, 4: 6}
    play(env, lambda turn, _: script[turn])
    env.close()

    first, second = server.stored("noughts-player_1"), server.stored("noughts-player_2")
    assert (first["reward"].tolist(), second["reward"].tolist()) == ([0, 0, 1] * 2, [0, -1] * 2)
    assert second["terminated"].tolist() == [0, 1] * 2 and len(second["final"]) == 2
    assert (second["mask"] == 1 - second["observation"].reshape(-1, 9, 2).sum(2)).all()
    assert [json.loads(turn)[1] for turn in second.table["turn"].to_pylist()] == [1, 3] * 2

    game = "pettingzoo.classic.tictactoe.tictactoe:env"
    with elsewise.connect("noughts-player_2", env=game) as run:
        assert [(each["run"], each["step"]) for each in team_at(run, 3)["agents"]] == [
            ("noughts-player_1", 4),
            ("noughts-player_2", 3),
        ]
        rescue = run.rescue(episode=1, by=1)
    # The first player's last move is later, but it would have had to throw its win away.
    assert {"agent": "player_2", "turn": 3, "action": 6, "instead_of": 1}.items() <= rescue["team"].items()

    monkeypatch.setenv("ELSEWISE_PYTHON", sys.executable)
    printed = command("explain", second.folder, "--episode", 1, "--outcome", "return", "--up", 1, "--env", game)
    assert "that of player_2 at its step 1, turn 3 of the game: c1 instead of a2." in printed


def test_a_move_has_the_outputs_of_the_weights_that_made_it_and_training_is_unchanged(server, eager):
    def train(wrap):
        torch.manual_seed(0)
        model, made = Tactician(), []
        env = wrap(tictactoe.env(), model)

        def choose(turn, seen):
            # It learns while the last move of each player still waits for its reward.
            model.liking.data += torch.randn(9)
            logits = model(torch.tensor(seen["observation"])[None])["logits"][0].detach()
            made.append((turn % 2, logits.numpy()))
            return int(torch.multinomial(torch.tensor(seen["action_mask"]).float(), 1))

        for _ in range(2):
            play(env, choose)
        env.close()
        return made, torch.get_rng_state()

    plain, watched = train(lambda env, _: env), train(lambda env, model: elsewise.watch(env, model, run="learning"))
    assert torch.equal(plain[1], watched[1])
    assert all((a[1] == b[1]).all() for a, b in zip(plain[0], watched[0], strict=True))
    stored = server.stored("learning-player_2")
    expected = np.array([logits for player, logits in plain[0] if player == 1])
    rows = [row or [np.nan] * 9 for row in stored.table["logits"].to_pylist()]
    labelled = np.isfinite(rows).all(1)
    assert labelled.any()
    np.testing.assert_allclose(np.array(rows)[labelled], expected[labelled], atol=1e-5)


@pytest.mark.filterwarnings("ignore")
def test_the_wrappers_pass_pettingzoos_own_checks(server, notices):
    api_test(elsewise.watch(tictactoe.env(), run="checked"), num_cycles=20)
    parallel_api_test(elsewise.watch(Bridge(), run="checked"), num_cycles=20)
    # One of its checks moves without looking.
    assert notices.matching("moved without an observation|steps of .* were dropped")


def test_a_model_for_an_unknown_agent_is_refused():
    with pytest.raises(elsewise.ElsewiseError, match="there is no agent 'bop'"):
        elsewise.watch(Bridge(), {"ann": Follower(1.0), "bop": Follower(1.0)})


def test_a_teammate_that_is_a_function_answers_while_its_process_lives(server):
    def witness(seen):
        return {"logits": seen[:, :1] * [-1, 1]}

    env = elsewise.watch(Bridge(), witness=witness, run="live")
    cross(env, dict.fromkeys(env.possible_agents, Follower(1.0)), 0, ("ann", 4))
    env.recorder.flush()
    until(lambda: all(server.info(name).get("witness") is not None for name in env.recorder.runs.values()))
    until(lambda: server.info("live-ann")["steps"] == 6)
    with elsewise.connect("live-bob", env=lambda: Bridge()) as run:
        move = run.rescue(episode=0, by=1)["team"]
        assert (move["agent"], move["time"]) == ("ann", 4)
        env.close()
        until(lambda: server.info("live-ann")["witness"] is None and server.info("live-bob")["witness"] is None)
        with pytest.raises(elsewise.ElsewiseError, match="keeps none"):
            run.rescue(episode=0, by=1)


def test_a_teammate_with_memory_plays_on_from_its_own_past(server):
    class Counting(nn.Module):
        """Follows the signal only if it remembers that it has made two moves already."""

        def forward(self, seen, state):
            lean = seen[:, :1] * (state - 1.5)
            return {"logits": torch.cat([-lean, lean], 1), "value": state[:, 0], "state": state + 1}

    env = elsewise.watch(Bridge(), {"ann": Follower(1.0), "bob": Counting()}, memory={"bob": 1}, run="minds")
    cross(env, dict.fromkeys(env.possible_agents, Follower(1.0)), 0, ("ann", 3))
    env.close()
    assert server.stored("minds-bob").spec["policy_kind"] == "recurrent"
    with elsewise.connect("minds-ann", env=lambda: Bridge()) as run:
        move = run.rescue(episode=0, by=1)["team"]
    assert (move["agent"], move["time"]) == ("ann", 3)
