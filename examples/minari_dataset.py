"""Minari: explain an agent on the states of a dataset. The dataset is made here, and kept in a temporary folder."""

import os
import tempfile

import gymnasium as gym
import minari
from stable_baselines3 import PPO

import elsewise
from elsewise.minari import import_dataset

model = PPO("MlpPolicy", "CartPole-v1", seed=0).learn(2048)

with tempfile.TemporaryDirectory() as os.environ["MINARI_DATASETS_PATH"]:
    env = minari.DataCollector(gym.make("CartPole-v1"))
    env.action_space.seed(0)
    for seed in range(60):
        env.reset(seed=seed)
        while not any(env.step(env.action_space.sample())[2:4]):
            pass
    env.create_dataset("cartpole/random-v0")
    name = import_dataset("cartpole/random-v0", model)

with elsewise.connect(name) as run:
    print(run.explain(step=10, goals=[elsewise.change("action")]))
