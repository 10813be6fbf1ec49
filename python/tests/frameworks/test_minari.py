import gymnasium as gym
import minari
import numpy as np
import pytest
import torch
from gymnasium import spaces
from sacred import check_outputs
from sb3_contrib import RecurrentPPO
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from toys import Counter, Sampled, check_counter, play

import elsewise
from elsewise import lifetime
from elsewise.minari import export_dataset, import_dataset
from elsewise.sb3 import ElsewiseCallback

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(autouse=True)
def datasets(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "datasets"))


def test_a_dataset_that_minari_collected_is_labelled_by_the_users_agent(server):
    env = minari.DataCollector(gym.make("CartPole-v1"))
    for seed in range(5):
        env.reset(seed=seed)
        while not any(env.step(seed % 2)[2:4]):
            pass
    episodes = list(env.create_dataset("falling-v0"))
    model = PPO("MlpPolicy", "CartPole-v1", device="cpu")

    stored = server.stored(import_dataset("falling-v0", model))
    assert stored.spec["env_id"] == "CartPole-v1"
    assert [len(rows) for rows in stored.episodes()] == [len(episode) for episode in episodes]
    np.testing.assert_array_equal(stored["observation"], np.concatenate([each.observations[:-1] for each in episodes]))
    np.testing.assert_array_equal(stored["final"], [each.observations[-1] for each in episodes])
    with torch.no_grad():
        expected = {"value": model.policy.predict_values(torch.tensor(stored["observation"]))}
    check_outputs(stored, expected)
    check_outputs(stored.ask(0, stored["observation"]), expected)


def test_a_run_comes_back_from_minari_as_it_was_but_for_the_step_that_was_cut_off(server):
    def witness(batch):
        return {"value": batch[:, 2]}

    env = Counter()
    with elsewise.Recorder(env, witness=witness) as recorder:
        play(recorder, env, 300)
    export_dataset(server.runs / recorder.run, "counter-v0")

    for episode in minari.load_dataset("counter-v0"):
        np.testing.assert_array_equal(episode.infos["value"][: len(episode), 0], episode.observations[:-1, 2])
    before, after = server.stored(recorder.run), server.stored(import_dataset("counter-v0", witness=witness))
    assert len(after) == 299
    for name in ("observation", "action", "reward", "terminated", "time", "value"):
        np.testing.assert_array_equal(after[name], before[name][:299])
    check_counter(before)


def test_pictures_and_nested_spaces_are_exported_losslessly(server):
    parts = {"picture": spaces.Box(0, 255, (40, 40, 3), np.uint8), "rest": spaces.Tuple([spaces.Discrete(3, start=1)])}
    env = elsewise.watch(Sampled(spaces.Dict(parts), spaces.Box(-1, 1, (2,))))
    env.reset()
    for _ in range(7):
        env.step(env.action_space.sample())
    env.close()
    export_dataset(server.runs / env.recorder.run, "pictures-v0")

    dataset, seen = minari.load_dataset("pictures-v0"), env.env.acted_on + env.env.finals
    if minari.__version__ == "0.5.3":
        parts["picture"] = spaces.Box(0, 255, (40, 40, 3), np.int16)
    assert (dataset.observation_space, dataset.action_space) == (spaces.Dict(parts), env.action_space)
    np.testing.assert_array_equal(dataset[0].observations["picture"], [each["picture"] for each in seen])
    np.testing.assert_array_equal(dataset[0].observations["rest"][0], [each["rest"][0] for each in seen])
    np.testing.assert_array_equal(dataset[0].actions, env.env.actions)
    again = server.stored(import_dataset(dataset))
    np.testing.assert_array_equal(
        again["observation.picture"].ravel(), np.ravel([each["picture"] for each in seen[:7]])
    )


def test_seeds_go_both_ways_so_that_a_collected_dataset_can_be_rescued(server):
    env = minari.DataCollector(gym.make("CartPole-v1"))
    # Without a seed, Minari draws one of 64 bits.
    for arguments in ({"seed": 3}, {"seed": 2**63 + 1}, {"seed": 4, "options": {"low": -0.01, "high": 0.01}}):
        env.reset(**arguments)
        while not any(env.step(1)[2:4]):
            pass
    model = PPO("MlpPolicy", "CartPole-v1", seed=0, device="cpu")
    model.policy.action_net.bias.data[1] = 1
    name = import_dataset(env.create_dataset("seeded-v0"), model)
    with elsewise.connect(name, env="CartPole-v1") as run:
        assert all(run.rescue(episode, by=3).found for episode in range(3))
    exported = export_dataset(server.runs / name, "again-v0")
    assert [each.get("seed") for each in exported.storage.get_episode_metadata(range(3))] == [3, 2**63 + 1, None]


def test_a_recurrent_run_of_interleaved_episodes_comes_back_with_its_memory(server):
    lanes = make_vec_env("CartPole-v1", 2, seed=0)
    model = RecurrentPPO("MlpLstmPolicy", lanes, n_steps=64, learning_rate=0, policy_kwargs={"lstm_hidden_size": 4})
    model.learn(128, ElsewiseCallback(run="remembered"))
    lifetime.close_all()
    before = server.stored("remembered")
    dataset = export_dataset(before.folder, "remembered-v0")
    name = import_dataset(dataset, model)
    after = server.stored(name)
    assert after.spec["policy_kind"] == "recurrent"
    values = {tuple(seen): value for seen, value in zip(before["observation"], before["value"], strict=True)}
    expected = [values[tuple(seen)] for seen in after["observation"]]
    np.testing.assert_array_equal(np.concatenate([each.infos["value"][: len(each), 0] for each in dataset]), expected)
    with elsewise.connect(name) as run:
        step = int(after["time"].argmax())
        answer = run.explain(step=step, goals=elsewise.up("value", 1e-3), timeout=240)
    assert answer.before["value"] == pytest.approx(expected[step], abs=1e-5)
