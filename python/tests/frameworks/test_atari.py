"""Atari episodes from training start again, although a life begins in mid-game and actions may stick."""

import gymnasium as gym
import numpy as np
import pytest
from sacred import fingerprint
from stable_baselines3 import A2C
from stable_baselines3.common.atari_wrappers import AtariWrapper
from stable_baselines3.common.env_util import make_atari_env
from stable_baselines3.common.vec_env import SubprocVecEnv, VecFrameStack

import elsewise
from elsewise.sb3 import ElsewiseCallback

pytestmark = pytest.mark.filterwarnings("ignore")

SMALL = {
    "policy_kwargs": {"features_extractor_kwargs": {"features_dim": 8}},
    "n_steps": 100,
    "seed": 1,
    "device": "cpu",
}


def train(game, steps, callback=None, **more):
    env = VecFrameStack(make_atari_env(game, **more), 4)
    model = A2C("CnnPolicy", env, **SMALL).learn(steps, callback)
    env.close()
    return fingerprint(model.policy)


def check_replays(stored, run, episodes):
    """A rescue replays the episode first, and is an error unless every screen is the recorded one."""
    for episode in episodes:
        rescue = run.rescue(episode, by=1000, max_changes=1, timeout_ms=1)
        assert rescue.before["return"] == stored["reward"][stored["episode"] == episode].sum()


def test_a_lost_life_in_breakout_is_rescued_and_training_is_unchanged(server):
    game, callback = "ale_py:BreakoutNoFrameskip-v4", ElsewiseCallback()
    assert train(game, 100, callback) == train(game, 100)
    callback.close()
    stored = server.stored(callback.run)
    ended = stored["episode"][stored["terminated"] == 1]
    episode = next(int(each) for each in ended[1:] if not stored["reward"][stored["episode"] == each].any())
    with elsewise.connect(callback.run, env=game) as run:
        rescue = run.rescue(episode, by=1)
        late = int(np.flatnonzero(stored["episode"] == episode)[-1])
        rewind = run.explain(step=late, goals=elsewise.up("value", 1e-6), method="rewind", timeout_ms=120_000)
    assert stored["episode"][rewind["path"]["from"]] == episode
    assert rescue.found and rescue.after["return"] >= 1

    # The training's own environment, with every recorded action up to the point of no return, and then the rescue's.
    env, first = make_atari_env(game, seed=1), np.flatnonzero(stored["episode"] == episode)[0]
    env.reset()
    for action in stored["action"][: first + rescue.point_of_no_return]:
        env.step([int(action)])
    rewards, ends = np.array([env.step([int(action)])[1:3] for action in np.ravel(rescue.actions)]).T[0]
    assert rewards.sum() == rescue.after["return"]
    assert ends.tolist() == [0] * (len(ends) - 1) + [1]


def test_sticky_actions_and_clipped_rewards_in_another_process(server):
    game, callback = "ale_py:ALE/SpaceInvaders-v5", ElsewiseCallback()
    train(game, 200, callback, vec_env_cls=SubprocVecEnv, vec_env_kwargs={"start_method": "fork"})
    callback.close()
    stored = server.stored(callback.run)
    ended = stored["episode"][stored["terminated"] == 1].tolist()
    assert len(ended) > 3 and stored["reward"].max() == 1
    with elsewise.connect(callback.run, env=game) as run:
        check_replays(stored, run, ended[1:4])


def wrapped_by_hand():
    game = gym.make("ale_py:BreakoutNoFrameskip-v4")
    return gym.wrappers.FrameStackObservation(AtariWrapper(game, frame_skip=8, action_repeat_probability=0.25), 2)


def test_a_vector_with_wrappers_of_its_own(server):
    env = gym.vector.AsyncVectorEnv([wrapped_by_hand], context="fork")
    env = elsewise.watch(env, witness=lambda batch: {"logits": np.zeros((len(batch), 4))})
    env.reset(seed=0)
    for actions in np.random.default_rng(0).integers(4, size=(60, 1)):
        env.step(actions)
    env.recorder.flush()
    with elsewise.connect(env.recorder.run, env=wrapped_by_hand) as run:
        assert not run.rescue(0, by=1000, max_changes=1, timeout_ms=1).found
        check_replays(server.stored(run.name), run, [1, 2])
    env.close()
