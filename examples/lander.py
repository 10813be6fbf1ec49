"""Trains a lander in calm air, flies it in wind, and audits it: lander.py [STEPS]."""

import sys

import gymnasium as gym
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

import elsewise

steps = int(sys.argv[1]) if len(sys.argv) > 1 else 300_000
print(f"Training PPO for {steps:,} steps.")
calm = make_vec_env("LunarLander-v3", 16, seed=0)
settings = {"n_steps": 512, "batch_size": 256, "n_epochs": 8, "gamma": 0.999, "gae_lambda": 0.98, "learning_rate": 1e-3}
model = PPO("MlpPolicy", calm, seed=0, device="cpu", **settings).learn(steps)

windy = gym.make("LunarLander-v3", enable_wind=True)
with elsewise.inspect(model, windy, episodes=20, run="lander") as run:
    report = run.audit()
    print(report)
    report.save("audit.html")
    print("\nThe report is in audit.html.\n")

    for episode in sorted(run.episodes(), key=lambda row: row["return"]):
        rescue = run.rescue(episode["episode"])
        print(rescue.text)
        if rescue.found:
            rescue.save("rescue.gif")
            print("Both futures are in rescue.gif.")
            break
