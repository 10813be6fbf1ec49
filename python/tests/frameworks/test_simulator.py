"""A simulator that this process offers to the server."""

import json
import os
import sys

import gymnasium as gym
import numpy as np
import pytest
from harness import elsewise as command
from harness import until
from stable_baselines3 import PPO

import elsewise


class Counted(gym.Wrapper):
    steps = 0

    def step(self, action):
        self.steps += 1
        return super().step(action)


class Fragile(gym.Wrapper):
    def step(self, action):
        os.abort()


def workers(run):
    return [worker._process for worker in run._simulator._workers.values()]


def test_inspect_offers_a_copy_of_its_environment_for_rescues(server):
    env, model = Counted(gym.make("CartPole-v1")), PPO("MlpPolicy", "CartPole-v1", seed=0)
    # It always pushes to the right.
    model.policy.action_net.bias.data[1] = 1
    with elsewise.inspect(model, env, episodes=3, seed=5, browser=False) as run:
        stepped = env.steps
        assert run.info()["simulator"] == "CartPole-v1"
        rescue = run.rescue(episode=1, by=4)
        assert rescue.found, rescue.text
        assert rescue == run.explain(episode=1, goals=elsewise.up("return", 4))
        assert env.steps == stepped
        started = workers(run)
        assert started

        stored = server.stored(run.name)
        actions = [*np.ravel(stored["action"][stored["episode"] == 1])[: rescue.point_of_no_return], *rescue.actions]
        env.reset(seed=6)
        ends = [any(env.step(int(action))[2:4]) for action in actions]
        assert ends.index(True) + 1 == rescue.after["return"] >= rescue.before["return"] + 4
        assert repr(rescue).startswith("In episode 1 the agent")

        run.simulate(lambda: Fragile(gym.make("CartPole-v1")))
        with pytest.raises(elsewise.ElsewiseError, match="it crashed with SIGABRT"):
            run.rescue(episode=1, by=4)
    until(lambda: all(process.poll() is not None for process in started))
    until(lambda: "simulator" not in run.info())
    with pytest.raises(elsewise.ElsewiseError, match="a rescue needs the simulator"):
        run.rescue(episode=1, by=4)
    run.close()


def test_an_edit_has_consequences_where_the_state_can_be_set(server):
    model = PPO("MlpPolicy", "Pendulum-v1", seed=0)
    with elsewise.inspect(model, "Pendulum-v1", episodes=5, browser=False) as run:
        angle = [feature["name"] for feature in run.info()["spec"]["observation_space"]["features"][:2]]
        answer = run.explain(step=190, goals=elsewise.up("value", 1e-3), freeze=angle, consequences=True)
        rewound = run.explain(step=190, goals=elsewise.up("value", 1e-3), method="rewind")
    assert rewound["path"]["actions"], rewound.text
    assert answer.found, answer.text
    env = gym.make("Pendulum-v1").unwrapped
    env.reset()
    x = answer.observation
    env.state, total = np.array([np.arctan2(x[1], x[0]), x[2]], float), 0.0
    for _ in range(10):
        x, reward, *_ = env.step(model.predict(x, deterministic=True)[0])
        total += reward
    assert answer["consequences"]["after"] == pytest.approx(
        {"return": total, "discounted": total, "steps": 10}, rel=0.06
    )
    assert answer["consequences"]["after"]["return"] == pytest.approx(total, rel=1e-3)
    assert answer["consequences"]["text"] in repr(answer)


WRAPPED = """
import gymnasium as gym

class Doubled(gym.ObservationWrapper):
    def observation(self, observation):
        return 2 * observation

def make():
    return Doubled(gym.make("CartPole-v1"))

def several():
    return gym.make_vec("CartPole-v1", 2)

class Pole(Doubled):
    pass

gym.register("Pole", make)
"""


def test_the_command_takes_a_function_that_makes_a_wrapped_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("ELSEWISE_PYTHON", sys.executable)
    (tmp_path / "wrapped.py").write_text(WRAPPED)
    model = PPO("MlpPolicy", "CartPole-v1", seed=0)
    model.policy.action_net.bias.data[1] = 1
    model.save("model.zip")
    command("record", "wrapped:make", "--agent", "model.zip", "--episodes", 3, "--out", "run")

    def rescue(env):
        return json.loads(
            command("explain", "run", "--episode", 1, "--outcome", "return", "--up", 4, "--env", env, "--json")
        )

    assert rescue("wrapped:make")["found"]
    # An id comes before a class of the same name.
    assert rescue("wrapped:Pole") == rescue("wrapped:make")
    for env, why in (("CartPole-v1", "does not match the run"), ("wrapped:several", "one Gymnasium environment")):
        with pytest.raises(AssertionError, match=why):
            rescue(env)
