"""Episodes that were recorded in training start again, although nobody gave them a seed."""

import json
from functools import partial

import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium.vector import AsyncVectorEnv, SyncVectorEnv
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv, VecFrameStack, VecNormalize
from tensordict.nn import TensorDictModule
from torchrl.collectors import Collector
from torchrl.envs import GymWrapper

import elsewise
from elsewise import torchrl
from elsewise.sb3 import ElsewiseCallback
from elsewise.simulator.starts import Resetter
from elsewise.simulator.stepper import Stepper

pytestmark = pytest.mark.filterwarnings("ignore")


class Drifting(gym.Env):
    """Steps draw from the generator too, and a reset draws halves of its numbers until it is content."""

    observation_space, action_space = gym.spaces.Box(-99, 99, (2,)), gym.spaces.Box(-1, 1, (1,))

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.place, self.left = float(self.np_random.integers(-9, 9)), 0
        while self.left < 3:
            self.left = int(self.np_random.integers(7))
        self.place += (options or {}).get("shift", 0)
        return np.float32([self.place, self.left]), {}

    def step(self, action):
        self.place += action[0] + self.np_random.integers(5) / 5
        self.left -= 1
        return np.float32([self.place, self.left]), float(action[0]), self.left == 0, False, {}


class Global(Drifting):
    def reset(self, **arguments):
        super().reset(**arguments)
        self.place = np.random.rand()
        return np.float32([self.place, self.left]), {}


def replayable(stored, env, episode):
    """As the engine does: each state that the reset may have begun from, until one gives the recording."""
    rows = np.flatnonzero(stored["episode"] == episode)
    stepper = Stepper(env, lambda: None, Resetter(env, lambda: None).reset)
    start = json.loads(stored.table["start"][rows[0]].as_py())
    for pick in range(32):
        stepper.begin(start | {"pick": pick})
        seen = []
        for action in stored["action"][rows]:
            seen.append(stepper.observation)
            stepper.step(np.ravel(action))
        if np.array_equal(seen, stored["observation"][rows]):
            return True
    return False


def check_all(server, run, make):
    stored = server.stored(run)
    assert stored["episode"].max() > 8
    assert all(replayable(stored, make(), episode) for episode in np.unique(stored["episode"]))


def test_an_episode_from_stable_baselines3_training_is_rescued(server):
    model, callback = (
        PPO("MlpPolicy", make_vec_env("CartPole-v1", 2), n_steps=128, n_epochs=1, seed=3),
        ElsewiseCallback(),
    )
    model.learn(512, callback)
    with elsewise.connect(callback.run, env="CartPole-v1") as run:
        rescue = run.rescue(episode=9, by=10)
    callback.close()
    assert rescue.found

    # The recorded actions up to the point of no return, and then the rescue's, from the first recorded state.
    stored, env = server.stored(callback.run), gym.make("CartPole-v1")
    rows = stored["episode"] == 9
    env.reset()
    env.unwrapped.state = stored["observation"][rows][0].astype(float)
    actions = [*np.ravel(stored["action"][rows])[: rescue.point_of_no_return], *rescue.actions]
    ends = [env.step(int(action))[2] for action in actions]
    assert ends.index(True) + 1 == rescue.after["return"] >= rows.sum() + 10


def test_clipped_actions_and_a_normalised_stack_in_other_processes(server):
    inner = SubprocVecEnv([Drifting] * 2, "fork")
    model, callback = (
        PPO("MlpPolicy", VecFrameStack(VecNormalize(inner), 3), n_steps=32, n_epochs=1),
        ElsewiseCallback(),
    )
    model.learn(64, callback)
    with elsewise.connect(callback.run, env=Drifting) as run:
        before = [run.rescue(episode, by=0.1).before["return"] for episode in range(8)]
    callback.close()
    inner.close()
    stored = server.stored(callback.run)
    assert before == pytest.approx([stored["reward"][stored["episode"] == i].sum() for i in range(8)], abs=1e-5)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep", "Disabled"])
@pytest.mark.parametrize("vector", [SyncVectorEnv, partial(AsyncVectorEnv, context="fork")])
def test_vector_environments_in_each_autoreset_mode(server, vector, mode):
    plain, env = (vector([Drifting] * 3, autoreset_mode=mode) for _ in range(2))
    env = elsewise.watch(env, run="vector")
    for each in (plain, env):
        each.reset(seed=4)
    for actions in np.random.default_rng(0).uniform(-1, 1, (30, 3, 1)):
        results = [each.step(actions) for each in (plain, env)]
        assert np.array_equal(results[0][0], results[1][0])
        for each in (plain, env) if mode == "Disabled" and results[0][2].any() else ():
            each.reset(options={"reset_mask": results[0][2]})
    plain.close()
    env.close()
    check_all(server, env.recorder.run, Drifting)


def play(env, episodes, **arguments):
    for _ in range(episodes):
        env.reset(**arguments)
        while not env.step(np.float32([1.5]))[2]:
            pass
    env.close()
    return env.recorder.run


def test_a_plain_loop_with_options_and_no_seed_at_all(server):
    run = play(elsewise.watch(gym.wrappers.ClipAction(Drifting()), run="plain"), 12, options={"shift": 5})
    check_all(server, run, Drifting)


def test_a_torchrl_collector(server):
    policy = TensorDictModule(torch.nn.Linear(2, 1), ["observation"], ["action"])
    collector = Collector(GymWrapper(Drifting()), policy, frames_per_batch=16, total_frames=64)
    callback = torchrl.ElsewiseCallback(policy, env=collector.env, run="collected")
    for batch in collector:
        callback(batch)
    callback.close()
    check_all(server, callback.run, Drifting)


def test_rescaled_actions_and_a_stack_are_added_to_the_simulator(server):
    wrapped = gym.wrappers.FrameStackObservation(gym.wrappers.RescaleAction(Drifting(), 0, 4), 2)
    model, callback = PPO("MlpPolicy", wrapped, n_steps=32, n_epochs=1, seed=0), ElsewiseCallback(run="rescaled")
    model.learn(32, callback)
    with elsewise.connect(callback.run, env=Drifting) as run:
        assert run.rescue(episode=3, by=0.5).found


@pytest.mark.parametrize(
    ("kind", "options", "why"),
    [
        (Global, None, "not deterministic.*global generators"),
        (Drifting, {"odd": object()}, "episode 1 cannot be played again: it was reset with options"),
    ],
)
def test_an_episode_that_cannot_start_again_says_why(server, kind, options, why):
    name = play(elsewise.watch(kind(), PPO("MlpPolicy", kind()), run="odd"), 3, options=options)
    with elsewise.connect(name, env=kind) as run, pytest.raises(elsewise.ElsewiseError, match=why):
        run.rescue(episode=1, by=1)


def test_a_moment_of_an_episode_that_cannot_start_again_is_explained_without_the_simulator(server):
    model = PPO("MlpPolicy", Drifting(), seed=0)
    name = play(elsewise.watch(Drifting(), model, run="unstarted"), 20, options={"odd": object()})
    with elsewise.connect(name, env=Drifting) as run:
        step = int(np.argmin(server.stored(name)["value"]))
        answer = run.explain(step=step, goals=elsewise.up("value", 1e-3), timeout=240)
        assert answer.found and "path" not in answer
        with pytest.raises(elsewise.ElsewiseError, match="it lacks their seeds or actions"):
            run.explain(step=step, goals=elsewise.up("value", 1e-3), method="rewind", timeout=240)
