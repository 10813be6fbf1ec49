"""Trains PPO on 8 CartPoles, into the run named or else without the plugin, and prints the seconds that it took."""

import json
import sys
import time

from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

importing = time.perf_counter()
from elsewise.sb3 import ElsewiseCallback  # noqa: E402

importing = time.perf_counter() - importing

SETTINGS = {
    "default": {},
    # RL Baselines3 Zoo's for CartPole. With fewer, larger updates, the plugin's share is larger.
    "tuned": {"n_steps": 32, "batch_size": 256, "n_epochs": 20, "gamma": 0.98, "gae_lambda": 0.8},
}
seconds = {"plugin": 0.0}


def timed(method):
    def call(self, *arguments):
        start = time.thread_time()
        result = method(self, *arguments)
        seconds["plugin"] += time.thread_time() - start
        return result

    return call


class Timed(ElsewiseCallback):
    on_training_start = timed(ElsewiseCallback.on_training_start)
    on_step = timed(ElsewiseCallback.on_step)
    on_rollout_end = timed(ElsewiseCallback.on_rollout_end)
    on_training_end = timed(ElsewiseCallback.on_training_end)
    close = timed(ElsewiseCallback.close)


settings, steps, *run = sys.argv[1:]
model = PPO("MlpPolicy", make_vec_env("CartPole-v1", 8), seed=0, device="cpu", **SETTINGS[settings])
wall, thread = time.perf_counter(), time.thread_time()
callback = Timed(run=run[0]) if run else None
model.learn(int(steps), callback=callback)
if callback:
    callback.close()
wall = time.perf_counter() - wall + (importing if run else 0)
print(json.dumps(seconds | {"wall": wall, "thread": time.thread_time() - thread, "importing": importing}))
