"""Environments with known faults. As a script, records random play: toy_envs.py ID STEPS OUT.npz"""

import os
import random
import sys
import time
from pathlib import Path

import ale_py  # noqa: F401
import gymnasium as gym
import numpy as np


class Walk(gym.Env):
    """A noisy walk. `fault` happens at the action 2, which recordings never take."""

    observation_space = gym.spaces.Box(-np.inf, np.inf, (1,), np.float64)
    action_space = gym.spaces.Discrete(3)

    def __init__(self, fault=None, drift=0.0):
        self.fault, self.drift = fault, drift
        print("some environments talk")

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        random.seed(seed)
        self.x = 0.0
        hidden = [0]

        def count():
            hidden[0] += 1
            return hidden[0]

        # A copy shares a closure with its original.
        self.count = count if self.fault == "closure" else int
        return np.array([self.x]), self.info()

    def info(self):
        return {"action_mask": np.array([1, self.x < 1, 1], np.int8)}

    def step(self, action):
        if action == 2 and self.fault == "crash":
            os.abort()
        if action == 2 and self.fault == "hang":
            time.sleep(1000)
        if action == 2 and self.fault == "raise":
            raise ValueError("no such move")
        if self.fault == "closure":
            sum(range(30_000))
        noise = np.random.default_rng().random() if self.fault == "noise" else self.np_random.random() + random.random()
        self.x += action - 1.4 + noise + self.drift + self.count() / 1000
        return np.array([self.x]), self.x, False, False, self.info()


for fault in (None, "closure", "crash", "hang", "raise", "noise"):
    gym.register(f"{(fault or 'walk').title()}-v0", Walk, max_episode_steps=60, kwargs={"fault": fault})
gym.register("Drift-v0", Walk, max_episode_steps=60, kwargs={"drift": 0.01})

if __name__ != "__main__":
    Path(os.environ["WORKER_NOTES"], str(os.getpgrp())).touch()

if __name__ == "__main__":
    name, steps, out = sys.argv[1:]
    env = gym.make(name.removeprefix("toy_envs:"))
    env.action_space.seed(0)
    rows, seed, ended = [], 4, True
    while len(rows) < int(steps):
        if ended:
            x, _ = env.reset(seed=(seed := seed + 1))
        action = env.action_space.sample()
        action = action % 2 if isinstance(env.unwrapped, Walk) else action
        after, reward, terminated, truncated, _ = env.step(action)
        rows.append((x, action, reward, terminated, truncated, seed))
        x, ended = after, terminated or truncated
    names = ["observations", "actions", "rewards", "terminations", "truncations", "seeds"]
    np.savez(out, **{name: np.array(column) for name, column in zip(names, zip(*rows, strict=True), strict=True)})
