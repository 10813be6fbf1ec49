"""learn.py TASK STEPS [RUN]: trains, into that run or else without the plugin, and prints what that took."""

import json
import sys
import time
import zlib

from stable_baselines3 import DQN, PPO
from stable_baselines3.common.env_util import make_atari_env, make_vec_env
from stable_baselines3.common.vec_env import VecFrameStack

SEEDED = {"seed": 0, "device": "cpu"}


def cartpole():
    """RL Baselines3 Zoo's settings. With their few, large updates, the plugin's share is larger than by default."""
    settings = {"n_steps": 32, "batch_size": 256, "n_epochs": 20, "gamma": 0.98, "gae_lambda": 0.8}
    return PPO("MlpPolicy", make_vec_env("CartPole-v1", 8), **settings, **SEEDED)


def pong():
    env = VecFrameStack(make_atari_env("ale_py:PongNoFrameskip-v4", 8), 4)
    return PPO("CnnPolicy", env, n_steps=128, batch_size=256, n_epochs=4, **SEEDED)


def dqn():
    """The worst case: one quick environment, and a new policy every four steps."""
    return DQN("MlpPolicy", "CartPole-v1", **SEEDED)


seconds = {"plugin": 0.0}


def timed(method):
    def call(*arguments):
        start = time.thread_time()
        result = method(*arguments)
        seconds["plugin"] += time.thread_time() - start
        return result

    return call


@timed
def callback_for(run):
    from elsewise.sb3 import ElsewiseCallback

    hooks = ("on_training_start", "on_step", "on_rollout_end", "on_training_end", "close")
    return type("Timed", (ElsewiseCallback,), {name: timed(getattr(ElsewiseCallback, name)) for name in hooks})(run=run)


task, steps, *run = sys.argv[1:]
model = {"cartpole": cartpole, "pong": pong, "dqn": dqn}[task]()
wall, thread = time.perf_counter(), time.thread_time()
callback = callback_for(run[0]) if run else None
model.learn(int(steps), callback=callback)
if callback:
    callback.close()
seconds |= {"wall": time.perf_counter() - wall, "thread": time.thread_time() - thread}
weights = zlib.crc32(model.policy.parameters_to_vector().tobytes())
print(json.dumps(seconds | {"weights": weights, "steps": model.num_timesteps}))
