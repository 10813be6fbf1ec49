"""A saved model is played as its own library would play it, from the command and from Python."""

import os
import pickle
import sys
from contextlib import closing

import gymnasium as gym
import numpy as np
import pytest
import torch
from harness import COMMAND, Stored
from harness import elsewise as command
from sb3_contrib import ARS, QRDQN, TQC, TRPO, CrossQ, MaskablePPO, RecurrentPPO
from stable_baselines3 import A2C, DDPG, DQN, PPO, SAC, TD3
from stable_baselines3.common.env_util import make_atari_env, make_vec_env
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize

import elsewise
from elsewise.environments import make
from elsewise.playback.players import player_of
from elsewise.playback.rollout import Rollout
from elsewise.steps import join

pytestmark = pytest.mark.filterwarnings("ignore")


class Legal(gym.Wrapper):
    def action_masks(self):
        return np.arange(3) != int(abs(self.unwrapped.state[0]) * 1e4) % 3


gym.register("LegalAcrobot-v0", lambda **_: Legal(gym.make("Acrobot-v1")))


def trained(algorithm, env, steps=0, policy="MlpPolicy", **settings):
    if algorithm in (PPO, MaskablePPO, RecurrentPPO, TRPO):
        settings |= {"n_steps": 16, "batch_size": 16}
    elif algorithm not in (A2C, ARS):
        settings |= {"buffer_size": 100, "learning_starts": 1000}
    model = algorithm(policy, env, seed=1, device="cpu", **{"policy_kwargs": {"net_arch": [8]}} | settings)
    # Untrained heads are nearly flat, so any two inputs would get the same action.
    for weights in model.policy.parameters():
        weights.data += 0.3 * torch.randn_like(weights)
    return model.learn(steps) if steps else model


def played(model, env, steps=30, sample=False, **more):
    with closing(player_of(model, env, None, {}, more, lambda: COMMAND)) as player:
        return join(list(Rollout(player, steps, None, 5, sample).batches()))


@pytest.mark.parametrize(
    ("algorithm", "env", "settings"),
    [
        *((each, "Acrobot-v1", {}) for each in (PPO, A2C, DQN, QRDQN, TRPO, ARS)),
        *((each, "Pendulum-v1", {}) for each in (PPO, SAC, TD3, DDPG, TQC, CrossQ, ARS)),
        *((each, "Pendulum-v1", {"use_sde": True}) for each in (PPO, SAC)),
        (PPO, "FrozenLake-v1", {}),
    ],
)
def test_every_algorithm_acts_as_it_predicts(algorithm, env, settings):
    model = trained(algorithm, env, **settings)
    model.save("model")
    steps = played("model.zip", env)
    expected = model.predict(steps.observations[0], deterministic=True)[0]
    np.testing.assert_allclose(steps.actions.ravel(), expected.ravel(), atol=1e-4)


def test_masks_are_obeyed():
    model = trained(MaskablePPO, "LegalAcrobot-v0")
    model.save("model")
    steps = played("model.zip", "LegalAcrobot-v0", sample=True)
    assert not steps.outputs["mask"].all()
    assert steps.outputs["mask"][np.arange(30), steps.actions[:, 0]].all()
    with pytest.raises(elsewise.ElsewiseError, match="has no action_masks"):
        played("model.zip", "Acrobot-v1")


@pytest.mark.parametrize(
    "network", [{"n_lstm_layers": 2}, {"enable_critic_lstm": False}, {"enable_critic_lstm": False, "shared_lstm": True}]
)
def test_a_recurrent_policy_remembers_its_episode(network):
    import onnxruntime

    model = trained(RecurrentPPO, "CartPole-v1", 0, "MlpLstmPolicy", policy_kwargs={"lstm_hidden_size": 4, **network})
    model.save("model")
    steps = played("model.zip", "CartPole-v1", 80)
    assert steps.episodes[-1] > 0
    with closing(player_of("model.zip", "CartPole-v1", None, {}, {}, None)) as player:
        session = onnxruntime.InferenceSession(player.agent.frozen().onnx([steps.observations[0][:2]], check=True))
    own, kept = None, np.zeros((1, session.get_inputs()[1].shape[1]), np.float32)
    for row, observation in enumerate(steps.observations[0]):
        first = steps.times[row] == 0
        action, own = model.predict(observation, own, np.array([first]), deterministic=True)
        assert action == steps.actions[row, 0]
        value, kept = session.run(["value", "state_out"], {"observation": observation[None], "state_in": kept * ~first})
        np.testing.assert_allclose(value[0], steps.outputs["value"][row], atol=1e-4)


@pytest.mark.parametrize("algorithm", [PPO, SAC])
def test_statistics_are_found_or_missed(algorithm, notices):
    env = VecNormalize(make_vec_env("Hopper-v5", seed=0))
    model = trained(algorithm, env, 64)
    model.save("rl_model_64_steps")
    with pytest.raises(elsewise.ElsewiseError, match="trained under VecNormalize"):
        played("rl_model_64_steps.zip", "Hopper-v5")
    env.save("rl_model_vecnormalize_64_steps.pkl")
    steps = played("rl_model_64_steps.zip", "Hopper-v5")
    assert notices.matching("normalised with rl_model_vecnormalize_64_steps.pkl")
    expected = model.predict(env.normalize_obs(steps.observations[0]), deterministic=True)[0]
    np.testing.assert_allclose(steps.actions, expected, atol=1e-3)
    np.testing.assert_array_equal(played(model, env).actions, steps.actions)

    # Another model's statistics, in the same folder, are not taken.
    env.save("vecnormalize.pkl")
    plain = trained(algorithm, "Hopper-v5", 64)
    plain.save("plain")
    steps = played("plain.zip", "Hopper-v5")
    np.testing.assert_allclose(steps.actions, plain.predict(steps.observations[0], deterministic=True)[0], atol=1e-3)


def test_an_off_policy_model_is_known_to_be_normalised_by_its_bounds():
    trained(DQN, VecNormalize(make_vec_env("MountainCar-v0", seed=0)), 64).save("model")
    with pytest.raises(elsewise.ElsewiseError, match="trained under VecNormalize"):
        played("model.zip", "MountainCar-v0")
    assert len(played("model.zip", "MountainCar-v0", normalize=False)) == 30


@pytest.mark.parametrize(("algorithm", "env"), [(DQN, "CartPole-v1"), (SAC, "Pendulum-v1"), (TD3, "BipedalWalker-v3")])
@pytest.mark.parametrize("steps", [64, 200])
def test_an_off_policy_model_is_known_to_be_normalised_by_what_it_saw_last(algorithm, env, steps):
    trained(algorithm, VecNormalize(make_vec_env(env, seed=0)), steps).save("model")
    for model in ("model.zip", algorithm.load("model")):
        with pytest.raises(elsewise.ElsewiseError, match="trained under VecNormalize"):
            played(model, env)
    for plain in (make_vec_env(env, seed=0), VecNormalize(make_vec_env(env, seed=0), norm_obs=False)):
        trained(algorithm, plain, steps).save("plain")
        assert len(played("plain.zip", env)) == 30


def test_a_file_beside_the_model_runs_no_code(tmp_path):
    class Marking:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    trained(PPO, VecNormalize(make_vec_env("CartPole-v1")), 16).save("model")
    (tmp_path / "vecnormalize.pkl").write_bytes(pickle.dumps(Marking()))
    with pytest.raises(elsewise.ElsewiseError, match="not a saved VecNormalize"):
        played("model.zip", "CartPole-v1")
    assert not (tmp_path / "ran").exists()


def test_frames_are_stacked_as_in_training():
    env = VecFrameStack(make_vec_env("Acrobot-v1"), 3)
    trained(PPO, env).save("model")
    steps = played("model.zip", "Acrobot-v1", 5)
    env.seed(5)
    seen = [env.reset(), *(env.step(action)[0].copy() for action in steps.actions[:-1])]
    np.testing.assert_array_equal(steps.observations[0][1:], np.concatenate(seen[1:]))


def test_an_atari_model_gets_its_screens():
    env = VecFrameStack(make_atari_env("ale_py:ALE/Pong-v5"), 4)
    model = trained(A2C, env, 0, "CnnPolicy", policy_kwargs={"features_extractor_kwargs": {"features_dim": 8}})
    model.save("model")
    steps = played("model.zip", "ALE/Pong-v5", 6)
    values = model.policy.predict_values(model.policy.obs_to_tensor(steps.observations[0])[0])
    np.testing.assert_allclose(steps.outputs["value"], values.detach(), rtol=1e-3)


def test_a_model_for_another_environment_is_refused():
    trained(PPO, "CartPole-v1").save("model")
    for env, cause in [("Acrobot-v1", "acts in Discrete"), ("Blackjack-v1", "observes"), ("Hoper-v5", "Did you mean")]:
        with pytest.raises(elsewise.ElsewiseError, match=cause):
            played("model.zip", env)


def test_the_command_records_a_zip_and_then_the_onnx_that_it_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("ELSEWISE_PYTHON", sys.executable)
    name = "MiniGrid-DoorKey-5x5-v0"
    trained(PPO, make(name, (7, 7, 3))).save("model")
    options = "--episodes", 2, "--seed", 7, "--sample", "--no-explain"
    command("record", name, "--agent", "model.zip", "--out", "zip", *options)
    command("record", name, "--agent", "zip/policies/0.onnx", "--out", "onnx", *options)
    first, second = Stored(tmp_path / "zip"), Stored(tmp_path / "onnx")
    assert first.table.equals(second.table)
    assert first.spec["observation_space"]["features"][0]["labels"]["5"] == "key"
    rows = first.episodes()[1]
    env = make(name, (7, 7, 3))
    replayed = [env.reset(seed=8)[0], *(env.step(action)[0] for action in first["action"][rows[:-1]])]
    assert first["seed"][rows[0]] == 8
    np.testing.assert_array_equal(first["observation"][rows], np.reshape(replayed, (len(rows), -1)))


@pytest.mark.parametrize(("algorithm", "policy"), [(PPO, "MlpPolicy"), (RecurrentPPO, "MlpLstmPolicy")])
def test_a_zip_is_compared_as_the_policy_that_it_recorded(algorithm, policy, monkeypatch):
    monkeypatch.setenv("ELSEWISE_PYTHON", sys.executable)
    trained(algorithm, "CartPole-v1", policy=policy).save("model")
    command("record", "CartPole-v1", "--agent", "model.zip", "--out", "run", "--episodes", 20, "--no-explain")
    assert "Nothing found" in command("compare", "run", "--against", "model")


def test_inspect_opens_the_viewer_on_a_run_that_the_agent_vouches_for(server, monkeypatch):
    opened = []
    monkeypatch.setenv("BROWSER", "none")
    monkeypatch.setattr("webbrowser.open", opened.append)
    with elsewise.inspect(trained(PPO, "CartPole-v1"), "CartPole-v1", steps=600, sample=True) as run:
        assert opened == [f"{server.link}&run={run.name}"]
        assert server.stored(run.name)["seed"][0] == 0
        assert run.explain(step=5, goals=[elsewise.change()]).evidence == "agent"
    path = server.runs / run.name / "policies/0.onnx"
    with elsewise.inspect(path, gym.make("CartPole-v1"), steps=600, sample=True, browser=False) as again:
        first, second = server.stored(run.name), server.stored(again.name)
    np.testing.assert_allclose(second["value"], first["value"], atol=1e-4)
    assert second.policies() == [0]


def test_watch_takes_a_model_or_refuses_it_at_once(server):
    model = trained(PPO, "CartPole-v1")
    env = elsewise.watch(gym.make("CartPole-v1"), model)
    seen = [env.reset(seed=0)[0], *(env.step(step % 2)[0] for step in range(5))]
    env.close()
    stored = server.stored(env.recorder.run)
    values = model.policy.predict_values(torch.tensor(np.array(seen[:5]))).detach()[:, 0]
    np.testing.assert_allclose(stored["value"], values, atol=1e-5)
    assert stored.policies() == [0]
    with pytest.raises(elsewise.ElsewiseError, match=r"observes shape \(4,\)"):
        elsewise.watch(gym.make("Acrobot-v1"), model)
