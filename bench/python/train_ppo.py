"""Trains Stable-Baselines3's PPO with its default settings, and saves it: train_ppo.py ENV STEPS FILE."""

import sys

from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

if __name__ == "__main__":
    env_id, steps, file = sys.argv[1:]
    PPO("MlpPolicy", make_vec_env(env_id, 8, seed=0), n_steps=256, seed=0, device="cpu").learn(int(steps)).save(file)
