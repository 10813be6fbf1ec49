"""Stable-Baselines3: PPO on CartPole. The callback is the only change to training."""

from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

import elsewise
from elsewise.sb3 import ElsewiseCallback

model = PPO("MlpPolicy", make_vec_env("CartPole-v1", 8), n_steps=32, batch_size=256, learning_rate=1e-3, seed=0)
model.learn(10_000, callback=ElsewiseCallback())

with elsewise.connect() as run:
    print(run.explain(step=9000, goals=[elsewise.change("action")]))
