"""Real collectors, probabilistic actors and losses."""

import itertools
import pickle
from functools import partial

import numpy as np
import pytest
import torch
from sacred import Interrogation, check_outputs, close, fingerprint, joined, rough_weather, seed
from tensordict import TensorDict
from tensordict.nn import NormalParamExtractor, TensorDictModule, TensorDictSequential
from torch import nn
from torchrl import collectors
from torchrl.envs import (
    ExplorationType,
    GymEnv,
    GymWrapper,
    InitTracker,
    ObservationNorm,
    SerialEnv,
    TransformedEnv,
    set_exploration_type,
)
from torchrl.modules import (
    MLP,
    EGreedyModule,
    GRUModule,
    LSTMModule,
    OneHotCategorical,
    ProbabilisticActor,
    QValueActor,
    TanhNormal,
    ValueOperator,
)
from torchrl.objectives import ClipPPOLoss, SACLoss
from torchrl.objectives.value import GAE
from torchrl.record.loggers import CSVLogger
from toys import Counter, Pushed, check_counter

import elsewise
from elsewise.torchrl import ElsewiseCallback, watch

pytestmark = pytest.mark.filterwarnings("ignore")

# TorchRL 0.10 has other names.
Collector = getattr(collectors, "Collector", None) or collectors.SyncDataCollector
MultiSyncCollector = getattr(collectors, "MultiSyncCollector", None) or collectors.MultiSyncDataCollector


def counters(kind=Counter, lanes=(0, 1)):
    class Fresh(kind):
        """TorchRL keeps the arrays that it is given."""

        def reset(self, **arguments):
            return super().reset(**arguments)[0].copy(), {}

        def step(self, action):
            observation, *rest, _ = super().step(action)
            return observation.copy(), *rest, {}

    return SerialEnv(2, [partial(lambda lane: GymWrapper(Fresh(lane)), lane) for lane in lanes])


def network(inputs, outputs):
    return MLP(inputs, outputs, num_cells=[8])


def categorical(env, module):
    keys = {"in_keys": ["logits"], "distribution_class": OneHotCategorical, "return_log_prob": True}
    return ProbabilisticActor(module, spec=env.action_spec_unbatched, **keys)


def ppo(env):
    actor = categorical(env, TensorDictModule(network(3, 3), ["observation"], ["logits"]))
    critic = ValueOperator(network(3, 1), ["observation"])
    return actor, critic


def train(record=lambda collector, critic: collector, between=lambda: None, env=None):
    seed()
    env = env or counters()
    actor, critic = ppo(env)
    loss, advantage = ClipPPOLoss(actor, critic), GAE(gamma=0.9, lmbda=0.9, value_network=critic)
    optimiser, acted = torch.optim.Adam(loss.parameters(), 0.01), []
    for batch in record(Collector(env, actor, frames_per_batch=32, total_frames=192), critic):
        between()
        with torch.no_grad():
            flat = advantage(batch.clone()).reshape(-1)
        acted.append({"logits": flat["logits"], "value": flat["state_value"], "action": flat["action"].argmax(1)})
        losses = loss(flat)
        optimiser.zero_grad()
        (losses["loss_objective"] + losses["loss_critic"]).backward()
        optimiser.step()
    return fingerprint(nn.ModuleList([actor, critic])), actor, critic, joined(acted)


def stored_run(server, run):
    elsewise.lifetime.close_all()
    return server.stored(run)


def test_a_seeded_run_ends_with_the_same_bits_while_it_answers_as_the_witness(server, eager, notices, monkeypatch):
    alone, interrogation, batches = train()[0], Interrogation("asked torchrl", np.zeros(3)), itertools.count(1)
    # No policy fits a message now, so this process answers from a frozen copy.
    monkeypatch.setattr("elsewise.agents.watched.MESSAGE_BYTES", 0)
    asked = train(partial(watch, run="asked torchrl"), lambda: next(batches) > 3 and interrogation.await_answer())
    interrogation.stop()
    assert asked[0] == alone
    assert notices.matching("does not export.*MiB")


def test_a_server_that_is_absent_stalls_dies_and_returns_changes_nothing(own_server, eager, notices):
    alone = train()[0]
    with rough_weather(own_server, notices, "rough") as next_fault:
        assert train(partial(watch, run="rough"), next_fault)[0] == alone
    check_counter(own_server.stored("rough"))
    assert len(own_server.stored("rough")) == 192


def test_each_row_has_raw_units_and_the_outputs_of_the_policy_that_acted(server):
    env = TransformedEnv(counters(), ObservationNorm(1, 4, in_keys=["observation"], standard_normal=True))
    _, actor, critic, acted = train(partial(watch, run="normalised"), env=env)
    stored = stored_run(server, "normalised")
    check_counter(stored)
    check_outputs(stored, acted)
    assert stored["policy"].tolist() == np.repeat(range(6), 32).tolist()
    with torch.no_grad():
        seen = torch.tensor(stored["observation"] - 1) / 4
        expected = {"logits": actor[0].module(seen), "value": critic.module(seen)}
    for version in (stored.policies()[-1], elsewise.add_witness("normalised", actor, critic=critic, env=env)):
        check_outputs(stored.ask(version, stored["observation"]), expected)


def test_sac_has_the_least_of_the_critics_that_its_loss_trains(server):
    env = counters(Pushed)
    spec = env.action_spec_unbatched
    actor = ProbabilisticActor(
        TensorDictModule(nn.Sequential(network(3, 4), NormalParamExtractor()), ["observation"], ["loc", "scale"]),
        ["loc", "scale"],
        spec=spec,
        distribution_class=TanhNormal,
        distribution_kwargs={"low": spec.space.low, "high": spec.space.high},
    )
    loss = SACLoss(actor, ValueOperator(network(5, 1), ["observation", "action"]))
    optimiser, acted = torch.optim.Adam(loss.parameters(), 0.01), []
    for batch in watch(Collector(env, actor, frames_per_batch=32, total_frames=96), loss, run="sac"):
        flat = batch.reshape(-1).clone()
        with torch.no_grad():
            mean = actor.get_dist(flat).deterministic_sample
            q = []
            for index in range(2):
                with loss.qvalue_network_params[index].to_module(loss.qvalue_network):
                    q.append(loss.qvalue_network(flat.clone().set("action", mean))["state_action_value"])
        acted.append({"mean": mean, "value": torch.minimum(*q), "action": flat["action"]})
        sum(each for name, each in loss(flat).items() if name.startswith("loss")).backward()
        optimiser.step()
    stored = stored_run(server, "sac")
    check_counter(stored)
    check_outputs(stored, joined(acted))
    assert stored.spec["action_space"]["high"] == [10, 0.5]
    assert set(stored.ask(stored.policies()[-1], stored["observation"])) == {"value", "mean", "std", "q", "ensemble"}


def test_a_q_policy_is_recorded_without_its_exploration_and_the_callback_can_be_pickled(server):
    env = GymEnv("CartPole-v1")
    greedy = QValueActor(network(4, 2), in_keys=["observation"], spec=env.action_spec)
    policy = TensorDictSequential(greedy, EGreedyModule(env.action_spec))
    callback = ElsewiseCallback(policy, env=env)
    [batch] = map(callback, Collector(env, policy, frames_per_batch=64, total_frames=64))
    assert pickle.loads(pickle.dumps(callback)).run == callback.run
    callback.close()
    stored = server.stored(callback.run)
    assert stored.spec["env_id"] == "CartPole-v1"
    close(stored["action"], batch["action"].argmax(1))
    for found in (stored, stored.ask(0, stored["observation"])):
        check_outputs(found, {"q": batch["action_value"]})


@pytest.mark.parametrize(
    ("run_name", "kind", "options"),
    [
        ("lstm", LSTMModule, {}),
        ("gru", GRUModule, {"num_layers": 2}),
        ("python-lstm", LSTMModule, {"num_layers": 2, "python_based": True}),
        ("python-gru", GRUModule, {"python_based": True}),
    ],
)
def test_a_recurrent_policy_is_asked_with_its_memory(server, run_name, kind, options):
    memory = kind(3, 4, in_key="observation", out_key="embedding", **options)
    env = TransformedEnv(counters(), InitTracker()).append_transform(memory.make_tensordict_primer())
    actor = categorical(env, TensorDictSequential(memory, TensorDictModule(network(4, 3), ["embedding"], ["logits"])))
    critic = ValueOperator(network(4, 1), ["embedding"])
    [batch] = watch(Collector(env, actor, frames_per_batch=64, total_frames=64), critic, run=run_name)
    stored = stored_run(server, run_name)
    check_counter(stored)
    check_outputs(stored, {"logits": batch["logits"], "value": critic(batch)["state_value"].detach()})
    step = int(stored["observation"][:, 2].argmax())
    with elsewise.connect(run_name) as run:
        answer = run.explain(step=step, goals=elsewise.up("value"), timeout=240)
    assert answer["before_evidence"]["value"] == "agent"
    assert answer.before["value"] == pytest.approx(float(stored["value"][step].item()), abs=1e-4)


def test_inspect_plays_a_recurrent_policy_as_a_rollout_does(server):
    memory = LSTMModule(4, 4, in_key="observation", out_key="embedding")
    env = TransformedEnv(GymEnv("CartPole-v1"), InitTracker()).append_transform(memory.make_tensordict_primer())
    actor = categorical(env, TensorDictSequential(memory, TensorDictModule(network(4, 2), ["embedding"], ["logits"])))
    critic = ValueOperator(network(4, 1), ["embedding"])
    with elsewise.inspect(actor, env, critic=critic, episodes=2, browser=False) as run:
        stored = server.stored(run.name)
    second = stored["episode"] == 1
    with torch.no_grad(), set_exploration_type(ExplorationType.MODE):
        rollout = critic(env.rollout(500, actor, auto_reset=False, tensordict=env.reset(seed=1)))
    close(stored["observation"][second], rollout["observation"])
    close(stored["value"][second].ravel(), rollout["state_value"].ravel())
    assert stored.spec["policy_kind"] == "recurrent" and stored.policies() == [0]


def test_a_collector_with_worker_processes(server):
    env = counters()
    actor, critic = ppo(env)
    makers = [partial(counters, lanes=lanes) for lanes in ((0, 1), (2, 3))]
    collector = MultiSyncCollector(makers, actor, frames_per_batch=32, total_frames=96, cat_results="stack")
    batches = [batch.clone() for batch in watch(collector, critic, policy=actor, env=env, run="forking")]
    collector.shutdown()
    stored = stored_run(server, "forking")
    check_counter(stored)
    check_outputs(stored, {"logits": torch.stack([batch["logits"] for batch in batches])})


def test_a_group_of_agents_is_recorded_and_refused_by_name(server):
    """The batch is laid out as VMAS and PettingZoo lay it out: environment, time, agent."""
    seen, following, ended = (
        torch.rand(2, 4, 3, 5),
        torch.rand(2, 4, 3, 5),
        (torch.arange(4) == 3).expand(2, 4)[..., None],
    )
    batch = TensorDict({"agents": TensorDict({"observation": seen}, [2, 4, 3])}, [2, 4])
    batch["next"] = TensorDict({"done": ended, "terminated": ended}, [2, 4])
    batch["next", "agents"] = TensorDict({"observation": following, "reward": seen[..., :1]}, [2, 4, 3])
    batch["collector", "traj_ids"] = torch.arange(2)[:, None].expand(2, 4)
    actor = ProbabilisticActor(
        TensorDictModule(network(5, 2), [("agents", "observation")], [("agents", "logits")]),
        {"logits": ("agents", "logits")},
        [("agents", "action")],
        distribution_class=torch.distributions.Categorical,
    )
    critic = TensorDictModule(network(5, 1), [("agents", "observation")], [("agents", "state_value")])
    with torch.no_grad():
        ElsewiseCallback(actor, critic, run="team")(actor(batch))
        expected = {"observation": seen, "reward": seen[..., 0], "final": following[:, 3], "value": critic.module(seen)}
    stored = stored_run(server, "team")
    check_outputs(stored, expected | {name: batch["agents", name] for name in ("logits", "action")})
    assert [len(rows) for rows in stored.episodes()] == [4] * 6
    with elsewise.connect("team") as run, pytest.raises(elsewise.ElsewiseError, match="multi-agent"):
        run.explain(step=0, goals=elsewise.up("value"), timeout=240)


def test_inspect_plays_the_policy_through_its_normalisation(server):
    env = TransformedEnv(GymEnv("Pendulum-v1"), ObservationNorm(0.5, 2.0, in_keys=["observation"]))
    module = TensorDictModule(nn.Sequential(network(3, 2), NormalParamExtractor()), ["observation"], ["loc", "scale"])
    bounds = {"distribution_class": TanhNormal, "distribution_kwargs": {"low": -2, "high": 2}}
    actor, critic = (
        ProbabilisticActor(module, ["loc", "scale"], **bounds),
        ValueOperator(network(3, 1), ["observation"]),
    )
    with elsewise.inspect(actor, env, critic=critic, steps=20, browser=False) as run:
        stored = server.stored(run.name)
    seen = TensorDict(observation=torch.tensor(stored["observation"]) * 2 + 0.5, batch_size=20)
    with torch.no_grad():
        np.testing.assert_allclose(stored["action"], 2 * module(seen)["loc"].tanh()[:, 0], atol=1e-5)
        np.testing.assert_allclose(stored["value"], critic(seen)["state_value"][:, 0], atol=1e-5)


def test_findings_reach_the_logger(server, tmp_path):
    env = GymEnv("CartPole-v1")
    actor = categorical(env, TensorDictModule(network(4, 2), ["observation"], ["logits"]))
    collector = Collector(env, actor, frames_per_batch=300, total_frames=600)
    list(watch(collector, ValueOperator(network(4, 1), ["observation"]), logger=CSVLogger("run", tmp_path)))
    assert list(tmp_path.glob("run/scalars/elsewise/value/drivers/*.csv"))
    assert "Step" in (tmp_path / "run/texts/elsewise/value/up600.txt").read_text()
