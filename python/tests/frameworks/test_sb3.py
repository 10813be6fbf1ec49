import copy
import gc
import itertools
import pickle
import random
from functools import partial

import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium import spaces
from harness import python, until
from sacred import Interrogation, check_outputs, close, fingerprint, rough_weather
from sb3_contrib import ARS, QRDQN, TQC, MaskablePPO, RecurrentPPO
from sb3_contrib.common.vec_env import AsyncEval
from stable_baselines3 import A2C, DQN, PPO, SAC, TD3
from stable_baselines3.common.callbacks import BaseCallback, EvalCallback
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv, VecFrameStack, VecNormalize
from toys import Counter, Pushed, Sampled, check_counter

import elsewise
from elsewise.sb3 import ElsewiseCallback


class Masked(Counter):
    def action_masks(self):
        return np.arange(3) != self.state[2] % 3


def counters(kind=Counter):
    return DummyVecEnv([partial(kind, lane) for lane in range(2)])


def make(algorithm, env, policy="MlpPolicy", extractor=None, **settings):
    if algorithm in (PPO, MaskablePPO, RecurrentPPO):
        settings = {"n_steps": 16, "batch_size": 16, "n_epochs": 1} | settings
    elif algorithm is not A2C:
        settings = {"learning_starts": 20, "batch_size": 8, "buffer_size": 500} | settings
    network = {"net_arch": [8]} | ({"features_extractor_class": extractor} if extractor else {})
    return algorithm(policy, env, policy_kwargs=network, seed=1, device="cpu", **settings)


def record(server, model, steps=64, others=(), **options):
    callback = ElsewiseCallback(**options)
    model.learn(steps, callback=[*others, callback])
    callback.close()
    return server.stored(callback.run)


class Normalised(BaseFeaturesExtractor):
    """Its statistics and its dropout would give away a pass in training mode."""

    def __init__(self, space):
        super().__init__(space, 6)
        layers = torch.nn.Linear(space.shape[0], 6), torch.nn.BatchNorm1d(6), torch.nn.Dropout(0.2)
        self.layers = torch.nn.Sequential(*layers)

    def forward(self, observations):
        assert observations.shape[1] > 0
        return self.layers(observations)


class Branching(Normalised):
    def forward(self, observations):
        return super().forward(observations if observations.abs().max() < 50 else observations / 50)


class FixedBatch(Normalised):
    def forward(self, observations):
        return super().forward(observations.reshape(len(observations), -1))


class Noisy(Normalised):
    def forward(self, observations):
        return super().forward(observations + torch.randn_like(observations) + np.random.rand() + random.random())


class Counting(Normalised):
    def forward(self, observations):
        self.layers[1].num_batches_tracked += 1
        return super().forward(observations)


CASES = {
    "PPO": lambda: make(PPO, VecNormalize(make_vec_env("CartPole-v1", 2)), extractor=Normalised),
    "PPO with gSDE": lambda: make(PPO, counters(Pushed), use_sde=True),
    "A2C": lambda: make(A2C, counters()),
    "DQN": lambda: make(DQN, counters(), extractor=Normalised),
    "SAC": lambda: make(SAC, counters(Pushed), extractor=Normalised),
    "TD3": lambda: make(TD3, counters(Pushed)),
    "MaskablePPO": lambda: make(MaskablePPO, counters(Masked)),
    "RecurrentPPO": lambda: make(RecurrentPPO, counters(), "MlpLstmPolicy"),
    "noisy": lambda: make(PPO, counters(), extractor=Noisy),
    "counting": lambda: make(PPO, counters(), extractor=Counting),
}


@pytest.mark.parametrize("case", CASES)
def test_a_seeded_run_ends_with_the_same_bits(server, eager, notices, capfd, recwarn, case):
    alone = fingerprint(CASES[case]().learn(64).policy)
    recwarn.clear()
    model = CASES[case]()
    stored = record(server, model)
    assert fingerprint(model.policy) == alone
    assert len(stored) == model.num_timesteps
    assert np.isfinite(stored["value"]).all()
    impure = case in ("noisy", "counting")
    assert len(notices.matching("cannot be a witness")) == impure
    assert len(stored.policies()) > 1 or impure
    assert (capfd.readouterr().out, list(recwarn), torch.get_num_threads()) == ("", [], 1)
    assert torch.is_grad_enabled()


class Each(BaseCallback):
    def __init__(self, work):
        super().__init__()
        self.work = work

    def _on_step(self):
        self.work(self)
        return True


def test_a_seeded_run_ends_with_the_same_bits_while_it_answers_as_the_witness(server, notices):
    build = partial(make, PPO, "CartPole-v1", extractor=Branching, n_steps=64)
    alone = fingerprint(build().learn(256).policy)
    model, callback = build(), ElsewiseCallback(run="interrogated")
    interrogation = Interrogation(callback.run, np.zeros(4))

    def insist(step):
        if step.n_calls >= 128 and step.n_calls % 32 == 0:
            callback._training.stream.pause()
            interrogation.await_answer()

    model.learn(256, callback=[callback, Each(insist)])
    interrogation.stop()
    assert fingerprint(model.policy) == alone
    assert notices.matching("does not export.*reads a tensor's values")
    with elsewise.connect() as run:
        state = np.float32([[0.1, 0, 0.05, 0]])
        value = model.policy.eval().predict_values(torch.tensor(state)).item()
        until(lambda: abs(run.assess(state[0])["outcomes"]["value"] - value) < 1e-6)


def test_a_trace_that_holds_for_one_batch_size_is_not_stored(server, notices):
    assert record(server, make(PPO, counters(), extractor=FixedBatch)).policies() == []
    assert notices.matching("one batch size only")


def test_a_server_that_is_absent_stalls_dies_and_returns_changes_nothing(own_server, eager, notices):
    def train(*callbacks):
        model = make(PPO, counters())
        return fingerprint(model.learn(160, callback=list(callbacks)).policy)

    alone = train()
    with rough_weather(own_server, notices, "rough") as next_fault:
        assert train(ElsewiseCallback(run="rough"), Each(lambda step: step.n_calls % 16 or next_fault())) == alone
    stored = own_server.stored("rough")
    check_counter(stored)
    assert len(stored) == 160


def outputs_by_the_library(policy, seen):
    """By way of the distributions and predictions that the adapter avoids."""
    tensor, _ = policy.obs_to_tensor(seen)
    policy.set_training_mode(False)
    with torch.no_grad():
        if hasattr(policy, "q_net") or hasattr(policy, "quantile_net"):
            q = policy.q_net(tensor) if hasattr(policy, "q_net") else policy.quantile_net(tensor).mean(1)
            return {"q": q, "value": q.max(1).values}
        outputs = {}
        if isinstance(policy.action_space, spaces.Box):
            outputs["mean"] = policy.predict(seen, deterministic=True)[0]
        if hasattr(policy, "actor"):

            def q_of(actions):
                q = policy.critic(tensor, torch.tensor(policy.scale_action(actions), dtype=torch.float32))
                return (torch.cat(q, 1) if isinstance(q, tuple) else q.mean(2)).min(1).values

            probes = [[5, 0], [0, 0], [5, -0.5], [10, 0], [5, 0.5]]
            q = torch.stack([q_of(np.tile(probe, (len(tensor), 1))) for probe in probes], 1)
            return outputs | {"value": q_of(outputs["mean"]), "q": q}
        distribution = policy.get_distribution(tensor).distribution
        if "mean" in outputs:
            outputs["std"] = distribution.stddev
        elif isinstance(distribution, torch.distributions.Bernoulli):
            outputs["logits"] = torch.stack([0 * distribution.logits, distribution.logits], 2).flatten(1)
        else:
            outputs["probs"] = distribution.probs
        return outputs | {"value": policy.predict_values(tensor)[:, 0]}


@pytest.mark.parametrize(
    ("algorithm", "kind"),
    [(PPO, Counter), (PPO, Pushed), (A2C, Counter), (MaskablePPO, Masked)],
)
def test_each_row_has_the_outputs_of_the_policy_that_acted(server, algorithm, kind):
    model, acted = make(algorithm, counters(kind), learning_rate=0.01), []

    def ask(step):
        acted.append(outputs_by_the_library(model.policy, model._last_obs))
        given.extend(step.locals.get("clipped_actions", step.locals["actions"]))

    given = []
    evaluation = EvalCallback(counters(kind), eval_freq=7, n_eval_episodes=1, verbose=0, warn=False)
    stored = record(server, model, 96, [Each(ask), evaluation], infos=["time"])
    check_counter(stored)
    check_outputs(stored, {name: np.concatenate([each[name] for each in acted]) for name in acted[0]})
    close(stored["action"], given)
    close(stored["custom.time"], stored["time"] + 1)
    assert len(set(stored["policy"])) == model.num_timesteps // (2 * model.n_steps)
    if kind is Masked:
        np.testing.assert_array_equal(stored["mask"], np.arange(3) != stored["time"][:, None] % 3)
    last = stored.ask(stored.policies()[-1], stored["observation"])
    check_outputs(last, outputs_by_the_library(model.policy, stored["observation"]))


@pytest.mark.parametrize(
    ("algorithm", "kind"), [(DQN, Counter), (QRDQN, Counter), (SAC, Pushed), (TD3, Pushed), (TQC, Pushed)]
)
def test_each_row_has_the_outputs_of_its_policy_version(server, eager, algorithm, kind):
    model, acted = make(algorithm, counters(kind), learning_rate=0.01), []
    stored = record(
        server, model, 48, [Each(lambda _: acted.append(outputs_by_the_library(model.policy, model._last_obs)))]
    )
    check_counter(stored)
    expected = {name: np.concatenate([each[name] for each in acted]) for name in acted[0]}
    check_outputs(stored, expected)
    assert len(set(stored["policy"])) > 3
    for version in set(stored["policy"]) & set(stored.policies()):
        rows = stored["policy"] == version
        check_outputs(
            stored.ask(version, stored["observation"][rows]), {name: each[rows] for name, each in expected.items()}
        )


def test_off_policy_rows_that_there_is_no_time_to_ask_about_have_no_outputs(server, monkeypatch):
    monkeypatch.setattr("elsewise.stream.FLUSH_SECONDS", 60)
    turns = itertools.cycle([True, False])
    monkeypatch.setattr("elsewise.agents.allowance.Allowance.left", lambda _: next(turns))
    model, acted, updates = make(DQN, counters(), learning_rate=0.01), [], []

    def ask(_):
        acted.append(outputs_by_the_library(model.policy, model._last_obs))
        updates.extend([model._n_updates] * model.n_envs)

    stored = record(server, model, 96, [Each(ask)])
    np.testing.assert_array_equal(np.diff(stored["policy"]) > 0, np.diff(updates) > 0)
    known = np.isfinite(stored["value"])
    assert 0.3 < known.mean() < 0.8
    close(stored["q"][known], np.concatenate([each["q"] for each in acted])[known])


class Asking(BaseCallback):
    """Asks the policy about something else at some steps, before the recording callback sees them."""

    def _on_step(self):
        if self.n_calls in (3, 20):
            self.model.predict(np.full((1 + self.n_calls % 2, 3), 9, np.float32), deterministic=True)
        return True


def test_a_policy_is_asked_again_only_about_steps_whose_outputs_another_callback_has_replaced(server, monkeypatch):
    monkeypatch.setattr("elsewise.stream.FLUSH_SECONDS", 1000)
    model, rows = make(PPO, counters(), learning_rate=0), []
    model.policy.action_net.weight.data *= 100
    model.policy.value_net.register_forward_hook(lambda _, inputs, values: rows.append(len(values)))
    stored = record(server, model, 128, [Asking()])
    # Of four rollouts, the first two.
    assert rows.count(32) == 2
    expected = stored.ask(stored.policies()[-1], stored["observation"])
    check_outputs(stored, {"value": expected["value"], "probs": torch.tensor(expected["logits"]).softmax(1)})


def test_recording_does_not_load_the_onnx_package(server):
    script = """
import sys, elsewise.sb3, stable_baselines3
elsewise.lifetime.EXIT_SECONDS = 60
model = stable_baselines3.A2C("MlpPolicy", "CartPole-v1").learn(10, elsewise.sb3.ElsewiseCallback(run="light"))
assert "onnx" not in sys.modules
"""
    process = python(script)
    errors = process.communicate(timeout=300)[1]
    assert process.returncode == 0, errors
    assert server.stored("light").policies()


def test_a_loaded_model_carries_its_run_on_and_another_seed_does_not(server, tmp_path):
    def learn(model):
        callback = ElsewiseCallback(run="reused")
        model.learn(32, callback=callback)
        callback.close()
        return callback.run

    model = make(PPO, counters())
    assert learn(model) == "reused"
    model.save(tmp_path / "model")
    assert learn(PPO("MlpPolicy", counters(), n_steps=8, batch_size=8, seed=7)) == "reused-2"
    assert learn(PPO.load(tmp_path / "model", counters())) == "reused"
    assert learn(make(PPO, counters())) == "reused-3"


def test_the_deviation_of_a_squashed_action_is_in_the_environments_units(server):
    model = make(SAC, counters(Pushed), learning_rate=0)
    stored = record(server, model, 8)
    samples = model.predict(np.repeat(stored["observation"][-1:], 20_000, 0))[0]
    low, high = np.quantile(samples, [0.1587, 0.8413], axis=0)
    np.testing.assert_allclose(stored["std"][-1], (high - low) / 2, rtol=0.05)


STACKINGS = {
    "none": lambda env: VecNormalize(env),
    "inside": lambda env: VecNormalize(VecFrameStack(env, 2)),
    "outside": lambda env: VecFrameStack(VecNormalize(env), 2),
}


@pytest.mark.parametrize(("stacking", "algorithm"), [("none", PPO), ("inside", DQN), ("outside", PPO)])
def test_users_see_raw_units_and_the_witness_normalises(server, stacking, algorithm):
    model = make(algorithm, STACKINGS[stacking](counters()))
    stored = record(server, model, features=["lane", "episode", "time"])
    raw, normalize = stored["observation"], model.get_vec_normalize_env()
    check_counter(stored, slice(-3, None), atol=1e-4)
    if stacking != "none":
        close(raw[stored["time"] > 0, :3], raw[stored["time"] > 0, 3:] - [0, 0, 1])
        assert stored.spec["observation_space"]["features"][2]["name"] == "time (t-1)"
    seen = normalize.normalize_obs(raw.reshape(-1, *normalize.obs_rms.mean.shape)).reshape(raw.shape)
    expected = outputs_by_the_library(model.policy, seen)
    check_outputs(stored.ask(stored.policies()[-1], raw), expected)

    model.save("model.zip")
    saved = algorithm.load("model.zip", device="cpu")
    if algorithm is PPO:
        with pytest.raises(elsewise.ElsewiseError, match="trained under VecNormalize"):
            elsewise.add_witness(stored.folder.name, saved)
    version = elsewise.add_witness(stored.folder.name, saved, normalize=normalize)
    assert version == stored.policies()[-1] > stored["policy"].max()
    check_outputs(stored.ask(version, raw), expected)


def test_images_keep_the_users_shape_in_a_dict_space(server):
    picture = spaces.Box(0, 255, (36, 40, 2), np.uint8)
    parts = {"picture": picture, "gear": spaces.Discrete(3), "dials": spaces.MultiDiscrete([2, 4])}
    env = Sampled(spaces.Dict(parts | {"speed": spaces.Box(-9, 9, (2,), np.float64)}), spaces.MultiBinary(2))
    normalize = VecNormalize(DummyVecEnv([lambda: env]), norm_obs_keys=["speed"])
    model = make(PPO, normalize, "MultiInputPolicy")
    stored = record(server, model, 16)
    described = dict(stored.spec["observation_space"]["entries"])
    assert (described["picture"]["shape"], described["picture"]["channels"]) == ([36, 40, 2], "last")
    raw = {key: np.array([each[key] for each in env.acted_on]) for key in described}
    for key in described:
        np.testing.assert_array_equal(stored[f"observation.{key}"].ravel(), raw[key].ravel())
        close(stored[f"final.{key}"].ravel(), np.ravel([each[key] for each in env.finals]))
    expected = outputs_by_the_library(model.policy, normalize.normalize_obs(raw))
    check_outputs(stored.ask(stored.policies()[-1], *raw.values()), expected)


def test_stacked_pictures_reach_a_convolutional_witness_as_they_are_stored(server):
    env = Sampled(spaces.Box(0, 255, (36, 36, 1), np.uint8))
    model = make(DQN, VecFrameStack(DummyVecEnv([lambda: env]), 4), "CnnPolicy")
    stored = record(server, model, 16)
    stacks = stored["observation"].reshape(16, 36, 36, 4)
    np.testing.assert_array_equal(stacks[..., 3:], env.acted_on)
    np.testing.assert_array_equal(stacks[1:7, ..., 2:3], env.acted_on[:6])
    np.testing.assert_array_equal(stored["final"].reshape(2, 36, 36, 4)[..., 3:], env.finals)
    expected = outputs_by_the_library(model.policy, stacks)
    check_outputs(stored, expected)
    check_outputs(stored.ask(stored.policies()[-1], stacks), expected)


def test_a_recurrent_policy_is_recorded_with_the_outputs_that_it_acted_on(server):
    model, acted = make(RecurrentPPO, counters(), "MlpLstmPolicy"), []
    note = Each(lambda step: acted.append((step.locals["values"][:, 0], model.policy.action_dist.distribution.probs)))
    stored = record(server, model, 64, [note])
    check_counter(stored)
    check_outputs(stored, dict(zip(("value", "probs"), map(torch.cat, zip(*acted, strict=True)), strict=True)))
    with elsewise.connect() as run:
        answer = run.explain(step=7, goals=elsewise.up("value"), timeout=240)
    assert answer["before_evidence"]["value"] == "agent" and "reach" in answer


def test_stages_of_training_continue_one_run_and_the_callback_can_be_saved(server):
    env = SubprocVecEnv([partial(gym.make, "CartPole-v1")] * 2, "fork")
    model = make(PPO, env)
    for reset in (True, False, True):
        callback = model.kept = ElsewiseCallback(envs=1)
        saving = Each(
            lambda step, callback=callback: step.n_calls == 3 and (model.save("model"), copy.deepcopy(callback))
        )
        model.learn(32, callback=[callback, saving], reset_num_timesteps=reset)
    assert pickle.loads(pickle.dumps(callback)).run == PPO.load("model", device="cpu").kept.run == callback.run
    callback.close()
    env.close()
    stored = server.stored(callback.run)
    assert stored.spec["env_id"] == "CartPole-v1"
    assert len(stored) == 48
    assert stored["time"][16] > 0 or stored["terminated"][15]
    assert stored["time"][32] == 0
    assert stored["policy"].tolist() == [0] * 16 + [1] * 16 + [2] * 16


def test_the_run_of_a_model_that_is_gone_is_finished(server):
    make(A2C, counters()).learn(10, callback=ElsewiseCallback(run="first of a sweep"))
    gc.collect()
    record(server, make(A2C, counters()), 10)
    until(lambda: server.info("first of a sweep")["state"] == "finished")


def test_an_unsupported_run_trains_on(server, notices, monkeypatch):
    monkeypatch.setattr("elsewise.sb3.training.spec_of", lambda *_, **__: 1 / 0)
    assert make(A2C, counters()).learn(10, callback=ElsewiseCallback()).num_timesteps == 10
    assert notices.matching("this training is not recorded")


def test_a_run_is_finished_once_learn_has_returned(server):
    model, callback = make(PPO, counters()), ElsewiseCallback()
    model.learn(32, callback=callback)
    info = until(lambda: (found := server.info(callback.run)).get("state") == "finished" and found)
    assert (info["steps"], info["producers"]) == (32, 1)


@pytest.mark.parametrize("wrap", [lambda env: env, VecNormalize])
def test_ars_is_recorded_although_it_shows_callbacks_no_steps(server, wrap):
    def evolving():
        return ARS("LinearPolicy", wrap(counters()), n_delta=2, zero_policy=False, seed=1, device="cpu")

    alone, model = fingerprint(evolving().learn(100).policy), evolving()
    env = model.get_env()
    stored = record(server, model, 100)
    assert fingerprint(model.policy) == alone
    assert model.get_env() is env
    check_counter(stored, atol=1e-3)
    assert len(stored) >= model.num_timesteps // 2 and len(set(stored["policy"])) > 1
    seen = env.normalize_obs(stored["observation"]) if wrap is VecNormalize else stored["observation"]
    logits = stored.ask(stored.policies()[-1], stored["observation"])["logits"]
    assert logits.argmax(1).tolist() == model.predict(seen, deterministic=True)[0].tolist()


def test_ars_in_other_processes_says_once_why_it_is_not_recorded(server, notices):
    model = ARS("LinearPolicy", "CartPole-v1", n_delta=2, device="cpu")
    model.learn(
        20, ElsewiseCallback(), async_eval=AsyncEval([partial(make_vec_env, "CartPole-v1")], model.policy, "fork")
    )
    assert len(notices.matching("not recorded.*async_eval")) == 1
