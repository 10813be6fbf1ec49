"""On a real Ray. Runners are processes of their own wherever `runners` is above zero."""

import json
import os
import signal
from functools import partial

import numpy as np
import pytest
import ray
import torch
import tree
from gymnasium import spaces
from harness import ROOT, until
from ray.rllib.algorithms import Algorithm
from ray.rllib.algorithms.dqn import DQNConfig
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.algorithms.sac import SACConfig
from ray.rllib.connectors.connector_v2 import ConnectorV2
from ray.rllib.connectors.env_to_module import FlattenObservations, MeanStdFilter
from ray.rllib.connectors.env_to_module.frame_stacking import FrameStackingEnvToModule
from ray.rllib.connectors.learner.frame_stacking import FrameStackingLearner
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.env.multi_agent_env import MultiAgentEnv, make_multi_agent
from ray.rllib.examples.rl_modules.classes.action_masking_rlm import ActionMaskingTorchRLModule
from sacred import Interrogation, check_outputs, close, fingerprint, rough_weather
from toys import Counter, Pushed, Sampled, check_counter

import elsewise
from elsewise.rllib import ElsewiseCallback

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(scope="module", autouse=True)
def cluster():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(ROOT / "python/tests"))
        ray.init(num_cpus=4, include_dashboard=False, object_store_memory=100e6)
    yield
    ray.shutdown()


def configure(kind=PPOConfig, env=Counter, runners=0, **model):
    class Lane(env):
        def __init__(self, context):
            # A restarted runner must not repeat the episodes of the one before it.
            super().__init__(os.getpid() % 1000 * 4 if context.get("unique") else context.worker_index)

    config = kind().environment(Lane).env_runners(num_env_runners=runners).debugging(seed=1)
    config.rl_module(model_config={"fcnet_hiddens": [8], **model}).training(train_batch_size_per_learner=64)
    if kind is PPOConfig:
        return config.training(minibatch_size=32, num_epochs=1, lr=0.01, vf_clip_param=1e4)
    config.reporting(min_sample_timesteps_per_iteration=24, min_time_s_per_iteration=0)
    return config.training(train_batch_size_per_learner=8, num_steps_sampled_before_learning_starts=8)


def build(config, **options):
    return config.callbacks(ElsewiseCallback.using(**options)).build_algo()


def learner(algorithm):
    return algorithm.learner_group._learner.module["default_policy"]


def outputs_by_the_learner(algorithm, observations):
    module, batch = learner(algorithm), {"obs": torch.tensor(observations, dtype=torch.float32)}
    with torch.no_grad():
        if isinstance(algorithm.config, SACConfig):
            action = module.forward_inference(batch)["action_dist_inputs"][:, :2].tanh()
            value = module.compute_q_values(batch | {"actions": action})
            return {"value": value, "mean": action.numpy() * [5, 0.5] + [5, 0]}
        if isinstance(algorithm.config, DQNConfig):
            return {"q": (q := module.compute_q_values(batch)["qf_preds"]), "value": q.max(1).values}
        return {"value": module.compute_values(batch), "logits": module.forward_train(batch)["action_dist_inputs"]}


def train(algorithm, iterations, between=lambda: None):
    for _ in range(iterations):
        algorithm.train()
        between()
    return fingerprint(learner(algorithm))


def test_a_seeded_run_ends_with_the_same_bits_while_it_answers_as_the_witness(server, eager, notices, monkeypatch):
    with_none = configure().build_algo()
    alone = train(with_none, 4)
    # No policy fits a message now, so the driver answers from a frozen copy.
    monkeypatch.setattr("elsewise.agents.watched.MESSAGE_BYTES", 0)
    algorithm, interrogation = build(configure(), run="asked rllib"), Interrogation("asked rllib", np.zeros(3))
    assert train(algorithm, 4, lambda: algorithm.iteration > 1 and interrogation.await_answer()) == alone
    interrogation.stop()
    algorithm.stop()
    assert notices.matching("does not export")


def test_a_server_that_is_absent_stalls_dies_and_returns_changes_nothing(own_server, eager, notices):
    alone = train(configure().build_algo(), 6)
    algorithm = build(configure(), run="rough")
    with rough_weather(own_server, notices, "rough", algorithm.stop, producers=2) as next_fault:
        assert train(algorithm, 6, next_fault) == alone
    check_counter(own_server.stored("rough"))
    assert len(own_server.stored("rough")) == 6 * 64


def test_with_two_runners_a_seeded_run_ends_with_the_same_bits(server):
    ends = []
    for make in (PPOConfig.build_algo, partial(build, url=server.link)):
        algorithm = make(configure(runners=2))
        ends.append(train(algorithm, 3))
        algorithm.stop()
    assert ends[0] == ends[1]


def test_two_runners_stream_into_one_run_with_the_trained_critic_and_one_dies(server, eager, notices):
    config = configure(runners=2).environment(env_config={"unique": True})
    algorithm = build(config.fault_tolerance(delay_between_env_runner_restarts_s=0), url=server.link, run="cluster")
    learners = []

    def iterate():
        learners.append({name: each.clone() for name, each in learner(algorithm).state_dict().items()})
        return algorithm.train()["env_runners"]["num_env_steps_sampled_lifetime"]

    iterate()
    sampled = iterate()
    until(lambda: server.info("cluster")["steps"] == sampled)
    os.kill(
        algorithm.env_runner_group.foreach_env_runner(lambda _: os.getpid(), local_env_runner=False)[0], signal.SIGKILL
    )
    until(lambda: iterate() and len(set(server.stored("cluster")["observation"][:, 0])) == 3, 240)
    sampled = iterate()
    algorithm.stop()

    stored, info = (
        server.stored("cluster"),
        until(lambda: (found := server.info("cluster"))["producers"] == 0 and found),
    )
    check_counter(stored)
    assert (info["vanished"], len(stored) + info["dropped"]) == (1, sampled)
    assert notices.matching("restarted|were dropped")
    assert len(set(stored["policy"])) == len(learners)
    for version, weights in enumerate(learners):
        rows = stored["policy"] == version
        learner(algorithm).load_state_dict(weights)
        expected = outputs_by_the_learner(algorithm, stored["observation"][rows])
        check_outputs({name: stored[name][rows] for name in expected}, expected)


def test_a_checkpoint_carries_its_run_on_and_another_seed_does_not(server, tmp_path):
    algorithm = build(configure(), run="restored")
    train(algorithm, 2)
    algorithm.save_to_path(tmp_path / "checkpoint")
    algorithm.stop()
    other = partial(build, configure().debugging(seed=2), run="restored")
    for make in (other, partial(Algorithm.from_checkpoint, str(tmp_path / "checkpoint"))):
        algorithm = make()
        train(algorithm, 1)
        algorithm.stop()
    assert [len(server.stored(run)) for run in ("restored", "restored-2")] == [3 * 64, 64]
    assert server.stored("restored")["policy"][::64].tolist() == [0, 1, 3]


@pytest.mark.parametrize(("kind", "env"), [(DQNConfig, Counter), (SACConfig, Pushed)])
def test_off_policy_rows_have_outputs_only_where_their_version_acted(server, eager, kind, env):
    algorithm = build(configure(kind, env), run=kind.__name__)
    train(algorithm, 1)
    seen = np.float32([[0, episode, time] for episode in range(30) for time in range(5)])
    expected = outputs_by_the_learner(algorithm, seen)
    train(algorithm, 1)
    algorithm.stop()
    stored = server.stored(kind.__name__)
    check_counter(stored)
    known, taken = stored.table["value"].is_valid().to_numpy(), stored["policy"] == 1
    at = (stored["observation"][known & taken] @ [0, 5, 1]).astype(int)
    # The learner updates after every sample, so only an iteration's first is taken with the weights that were sent.
    assert 0 < len(at) < taken.sum()
    found = {name: stored[name][taken[known]] for name in expected}
    check_outputs(found, {name: each[at] for name, each in expected.items()})
    check_outputs(stored.ask(1, seen), expected)
    if env is Pushed:
        assert stored["action"][:, 0].min() >= 0 and stored["action"][:, 0].max() > 1


def test_users_see_raw_units_and_a_checkpoint_can_be_the_witness(server, tmp_path):
    algorithm = build(configure().env_runners(env_to_module_connector=lambda *_: MeanStdFilter()), run="filtered")
    train(algorithm, 2)
    algorithm.save(tmp_path / "checkpoint")
    scale = algorithm.env_runner._env_to_module[0]._filters[None]
    algorithm.stop()
    stored = server.stored("filtered")
    check_counter(stored)
    expected = outputs_by_the_learner(algorithm, [scale(row, update=False) for row in stored["observation"]])
    check_outputs(stored.ask(stored.policies()[-1], stored["observation"]), expected)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ELSEWISE_DISABLE", "1")
        saved = Algorithm.from_checkpoint(tmp_path / "checkpoint")
    check_outputs(stored.ask(elsewise.add_witness("filtered", saved), stored["observation"]), expected)


def test_a_dict_is_recorded_unflattened_and_evaluation_is_left_out(server):
    space = spaces.Dict([("speed", spaces.Box(-1, 1, (2,))), ("gear", spaces.Discrete(3))])
    config = configure().environment(
        type("Geared", (Sampled,), {"__init__": lambda env, _: Sampled.__init__(env, space)})
    )
    config.env_runners(env_to_module_connector=lambda *_: FlattenObservations(), num_envs_per_env_runner=2)
    algorithm = build(config.evaluation(evaluation_interval=1, evaluation_duration=2), run="geared")
    sampled = algorithm.train()["env_runners"]["num_env_steps_sampled_lifetime"]
    algorithm.stop()
    stored = server.stored("geared")
    assert len(stored) == sampled and stored.episodes()
    speed, gear = stored["observation.speed"], stored["observation.gear"]
    expected = outputs_by_the_learner(algorithm, np.hstack([np.eye(3)[gear.astype(int)], speed]))
    check_outputs(stored.ask(stored.policies()[-1], speed, gear), expected)


class Pictured(Counter):
    """Shows each count as a row of a small picture."""

    def __init__(self, lane):
        super().__init__(lane)
        self.observation_space = spaces.Box(-np.inf, np.inf, (3, 3, 1), np.float32)

    def reset(self, **options):
        return self.picture(super().reset(**options)[0]), {}

    def step(self, action):
        counts, *rest = super().step(action)
        return self.picture(counts), *rest

    def picture(self, counts):
        return np.repeat(counts, 3).reshape(3, 3, 1)


def test_a_frame_stacking_connector_is_a_memory(server):
    config = configure(env=Pictured, conv_filters=[[4, 2, 1]], conv_activation="tanh")
    config.env_runners(env_to_module_connector=lambda *_: FrameStackingEnvToModule(num_frames=3))
    config.training(learner_connector=lambda *_: FrameStackingLearner(num_frames=3))
    algorithm = build(config, run="stacked")
    algorithm.train()
    algorithm.stop()
    stored = server.stored("stacked")
    step = int(np.flatnonzero(stored["time"] == 1)[0])
    first, second = np.reshape(stored["observation"][step - 1 : step + 1], (2, 3, 3, 1))
    expected = outputs_by_the_learner(algorithm, np.concatenate([0 * first, first, second], 2)[None])
    versions = stored.policies()[-1], elsewise.add_witness("stacked", algorithm, other_policy=True)
    with elsewise.connect("stacked") as run:
        for version in versions:
            answer = run.explain(step=step, goals=elsewise.up("value"), policy=version, timeout=240)
            assert answer.before["value"] == pytest.approx(float(expected["value"]), abs=1e-4)


class Unknown(ConnectorV2):
    def __call__(self, *, batch, **_):
        return batch


def with_unknown_connector():
    return configure().env_runners(env_to_module_connector=lambda *_: Unknown())


def two_agents():
    lanes = iter(range(99))
    config = configure().environment(make_multi_agent(lambda _: Counter(next(lanes))), env_config={"num_agents": 2})
    return config.multi_agent(policies={"p0", "p1"}, policy_mapping_fn=lambda agent, *_, **__: f"p{agent}")


def recorded_whole(server, name, outputs):
    stored = server.stored(name)
    lane, episode, time = stored["observation"].T
    assert len(stored) > 64 and stored.episodes()
    # Not which end it was: RLlib marks the last agent of a team as terminated, whatever became of it.
    close(stored["terminated"] | stored["truncated"], time + 1 == Counter.length(lane, episode))
    close(stored["reward"], 10 * (time + 1))
    assert all(len(stored[output]) == len(stored) and np.isfinite(stored[output]).all() for output in outputs)
    return stored


def test_an_unknown_connector_is_recorded_but_is_no_witness(server):
    algorithm = build(with_unknown_connector(), run="unknown")
    for _ in range(2):
        algorithm.train()
    algorithm.stop()
    stored = recorded_whole(server, "unknown", ["logits"])
    assert stored.spec["policy_kind"] == "recurrent" and not stored.policies()
    with pytest.raises(elsewise.ElsewiseError, match="connectors do is unknown: Unknown"):
        elsewise.add_witness("unknown", algorithm)


@pytest.mark.parametrize(("module", "name"), [("default_policy", "lone"), ("p1", "lstms-p1")])
def test_an_lstm_is_asked_with_its_memory_alone_or_in_a_team(server, module, name):
    config = configure() if module == "default_policy" else two_agents()
    config.rl_module(model_config={"fcnet_hiddens": [8], "use_lstm": True, "lstm_cell_size": 4, "max_seq_len": 4})
    algorithm = build(config, run=name.partition("-")[0])
    for _ in range(2):
        algorithm.train()
    algorithm.stop()
    stored = recorded_whole(server, name, ["logits", "value"])
    rows = max(stored.episodes(), key=len)
    own = algorithm.learner_group._learner.module[module]
    start = tree.map_structure(lambda part: torch.as_tensor(part)[None], own.get_initial_state())
    with torch.no_grad():
        values = own.compute_values({"obs": torch.tensor(stored["observation"][rows])[None].float(), "state_in": start})
    policy = stored.policies()[-1]
    named = {} if module == "default_policy" else {"module": module}
    assert elsewise.add_witness(name, algorithm, other_policy=True, **named) > policy
    with elsewise.connect(name) as run:
        for version in {policy, stored.policies()[-1]}:
            answer = run.explain(step=int(rows[-1]), goals=elsewise.up("value"), policy=version, timeout=240)
            assert answer.before["value"] == pytest.approx(float(values[0, -1]), abs=1e-4)


def test_each_module_of_a_team_is_a_witness_and_its_steps_know_their_turn(server):
    algorithm = build(two_agents(), run="team")
    for _ in range(2):
        algorithm.train()
    algorithm.stop()
    for agent in (0, 1):
        stored = server.stored(f"team-p{agent}")
        assert stored.spec["team"] == "team" and stored.episodes()
        close(stored["reward"], 10 * (stored["time"] + 1))
        turns = [json.loads(turn)[1:] for turn in stored.table["turn"].to_pylist()]
        assert turns == [[time, str(agent)] for time in stored["time"]]
    with elsewise.connect("team-p1") as run:
        team = run.server.request({"type": "view", "run": run.name, "name": "team", "params": {"step": 1}}, 60)
        assert [(each["run"], each["turn"]) for each in team["agents"]] == [("team-p0", 1), ("team-p1", 1)]
        assessed = run.assess(stored["observation"][0], timeout=240)
    assert assessed["evidence"] == "agent"
    expected = stored.ask(stored.policies()[-1], stored["observation"][:1])
    assert assessed["outcomes"]["value"] == pytest.approx(expected["value"][0], abs=1e-4)

    with pytest.raises(elsewise.ElsewiseError, match=r"module= must name one of .* \['p0', 'p1'\]"):
        elsewise.add_witness("team-p1", algorithm)
    added = stored.ask(elsewise.add_witness("team-p1", algorithm, module="p1"), stored["observation"][:1])
    close(added["value"], expected["value"])


def test_a_shared_module_that_takes_turns_has_masks_and_rescues_and_trains_as_before(server):
    class Picks(MultiAgentEnv):
        """Each of two agents takes one of five numbers, twice. Both are paid for the number that is taken last."""

        def __init__(self, config=None):
            super().__init__()
            self.agents = self.possible_agents = ["a", "b"]
            seen = spaces.Dict({"action_mask": spaces.Box(0, 1, (5,)), "observations": spaces.Box(0, 1, (5,))})
            self.observation_spaces = dict.fromkeys(self.agents, seen)
            self.action_spaces = dict.fromkeys(self.agents, spaces.Discrete(5))

        def show(self):
            return {"action_mask": 1 - self.taken, "observations": self.taken.copy()}

        def reset(self, *, seed=None, options=None):
            self.taken = np.zeros(5, np.float32)
            return {"a": self.show()}, {}

        def step(self, actions):
            [action] = actions.values()
            self.taken[action] = 1
            turn = int(self.taken.sum())
            if turn < 4:
                return {"ab"[turn % 2]: self.show()}, {}, {"__all__": False}, {}, {}
            both = dict.fromkeys("ab", float(action))
            return {agent: self.show() for agent in both}, both, {"__all__": True}, {}, {}

    def train(watched):
        config = configure().environment(Picks)
        config.multi_agent(policies={"both"}, policy_mapping_fn=lambda *_, **__: "both")
        config.rl_module(rl_module_spec=RLModuleSpec(module_class=ActionMaskingTorchRLModule))
        algorithm = build(config, run="picks") if watched else config.build_algo()
        for _ in range(2):
            algorithm.train()
        weights = algorithm.learner_group.get_weights()["both"]
        algorithm.stop()
        return weights, algorithm

    (plain, _), (watched, algorithm) = train(False), train(True)
    assert all((plain[key] == watched[key]).all() for key in plain)
    stored = server.stored("picks")
    taken = stored["observation.observations"]
    assert "observation.action_mask" not in stored and (stored["mask"] == 1 - taken).all()
    turns = [json.loads(turn)[1:] for turn in stored.table["turn"].to_pylist()]
    assert turns == [[turn, "ab"[turn % 2]] for turn in taken.sum(1).astype(int)]

    # A game in which b took the lower of the last two numbers.
    step = next(
        i for i, (turn, _) in enumerate(turns) if turn == 3 and stored["mask"][i].argmax() == stored["action"][i]
    )
    with elsewise.connect("picks", env=lambda: Picks()) as run:
        team = run.server.request({"type": "view", "run": run.name, "name": "team", "params": {"step": step}}, 60)
        rescue = run.rescue(episode=int(stored["episode"][team["agents"][0]["step"]]), by=1)
    assert " a would have" in rescue.text.replace("might", "would")
    assert {"agent": "b", "step": step, "turn": 3}.items() <= rescue["team"].items()

    final = stored.ask(stored.policies()[-1], taken)
    close(stored.ask(elsewise.add_witness("picks", algorithm), taken)["logits"], final["logits"])


def test_a_team_with_chance_is_rescued_from_training(server):
    class Guesses(MultiAgentEnv):
        """Both are paid if, at the second step, b names the coin that they see."""

        def __init__(self, config=None):
            super().__init__()
            self.agents = self.possible_agents = ["a", "b"]
            self.observation_spaces = dict.fromkeys(self.agents, spaces.Box(0, 1, (1,)))
            self.action_spaces = dict.fromkeys(self.agents, spaces.Discrete(2))

        def show(self):
            self.coin = self.np_random.random(1, np.float32)
            return dict.fromkeys("ab", self.coin)

        def reset(self, *, seed=None, options=None):
            super().reset(seed=seed)
            self.time = 0
            return self.show(), {}

        def step(self, actions):
            self.time += 1
            paid = float(self.time == 2 and actions["b"] == (self.coin[0] > 0.5))
            return self.show(), dict.fromkeys("ab", paid), {"__all__": self.time == 2}, {}, {}

    config = (
        configure()
        .environment(Guesses)
        .multi_agent(policies={"a", "b"}, policy_mapping_fn=lambda agent, *_, **__: agent)
    )
    algorithm = build(config, run="guesses")
    algorithm.train()
    algorithm.stop()
    with elsewise.connect("guesses-a", env=Guesses) as run:
        lost = [row["episode"] for row in run.episodes() if row["length"] == 2 and row["return"] == 0]
        move = run.rescue(episode=lost[-1], by=1)["team"]
    assert (move["agent"], move["time"]) == ("b", 1)


def test_findings_join_the_results_and_inspect_plays_the_algorithm(server):
    algorithm = build(configure().environment("CartPole-v1").training(train_batch_size_per_learner=600), log=True)
    algorithm.train()
    until(lambda: algorithm.callbacks[0]._driver.findings._found, 180)
    assert "elsewise/value/up" in algorithm.train()
    with elsewise.inspect(algorithm, "CartPole-v1", steps=20, browser=False) as run:
        stored = server.stored(run.name)
    expected = outputs_by_the_learner(algorithm, stored["observation"])
    np.testing.assert_allclose(stored["value"], expected["value"], atol=1e-4)
    assert (stored["action"] == stored["logits"].argmax(1)).all()
    algorithm.stop()


def test_an_episode_from_training_is_rescued(server):
    config = configure().environment("CartPole-v1").env_runners(num_envs_per_env_runner=2)
    algorithm = build(config.training(train_batch_size_per_learner=256), run="rescued")
    algorithm.train()
    with elsewise.connect("rescued", env="CartPole-v1") as run:
        assert [run.rescue(episode, by=3).found for episode in (0, 5)] == [True, True]
    algorithm.stop()
