"""Environments whose observations say where they are, so that a misplaced row shows."""

import gymnasium as gym
import numpy as np
from gymnasium import spaces


class Counter(gym.Env):
    """Observes [lane, episode, time]. Even episodes terminate and odd ones are truncated."""

    def __init__(self, lane=0, width=3):
        self.observation_space = spaces.Box(-np.inf, np.inf, (width,), np.float32)
        self.action_space = spaces.Discrete(3)
        # One buffer, changed in place, as some real environments have.
        self.state = np.zeros(width, np.float32)
        self.state[:2] = lane, -1

    @staticmethod
    def length(lane, episode):
        return 2 + (lane + episode) % 4

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.state[1:3] = self.state[1] + 1, 0
        return self.state, {}

    def step(self, action):
        self.state[2] += 1
        lane, episode, time = self.state[:3].astype(int).tolist()
        ended = time == self.length(lane, episode)
        observation = self.state.copy() if ended else self.state
        return observation, 10.0 * time, ended and episode % 2 == 0, ended and episode % 2 == 1, {"time": time}


class Pushed(Counter):
    def __init__(self, lane=0):
        super().__init__(lane)
        self.action_space = spaces.Box(np.float32([0, -0.5]), np.float32([10, 0.5]))


def check_counter(stored, part=slice(3), atol=0):
    """Every column of every row is that of the row's own observation."""
    lane, episode, time = stored["observation"][:, part].T
    np.testing.assert_array_equal(stored["time"], time)
    np.testing.assert_array_equal(stored["reward"], 10 * (time + 1))
    ended = time + 1 == Counter.length(lane, episode)
    np.testing.assert_array_equal(stored["terminated"], ended & (episode % 2 == 0))
    np.testing.assert_array_equal(stored["truncated"], ended & (episode % 2 == 1))
    np.testing.assert_allclose(stored["final"][:, part], np.stack([lane, episode, time + 1], 1)[ended], atol=atol)
    origins = [np.unique(stored["observation"][rows, part][:, :2], axis=0) for rows in stored.episodes()]
    assert {len(each) for each in origins} == {1}
    assert len(np.unique(np.concatenate(origins), axis=0)) == len(origins)


def play(recorder, env, steps, **more):
    """Carries on where the last call stopped."""
    for _ in range(steps):
        if getattr(env, "over", True):
            recorder.reset(env.reset()[0])
        result = env.step(1)
        recorder.step(1, *result, **more)
        env.over = result[2] or result[3]


class Sampled(gym.Env):
    """Observes samples of any space, and keeps them."""

    def __init__(self, observation_space, action_space=None):
        self.observation_space, self.action_space = observation_space, action_space or spaces.Discrete(2)
        self.observation_space.seed(0)
        self.acted_on, self.actions, self.finals = [], [], []

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.time, self.last = 0, self.observation_space.sample()
        return self.last, {}

    def step(self, action):
        self.acted_on.append(self.last)
        self.actions.append(action)
        self.time, self.last = self.time + 1, self.observation_space.sample()
        if self.time == 7:
            self.finals.append(self.last)
        return self.last, 1.0, False, self.time == 7, {}
