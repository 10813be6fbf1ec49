"""Both futures as a video, and a simulator whose workers are on a real Ray."""

import json
import os
import socket
import sys

import gymnasium as gym
import numpy as np
import pytest
import ray
from harness import elsewise as command
from harness import until
from PIL import Image, ImageSequence
from stable_baselines3 import PPO

import elsewise
from elsewise.simulator.cluster import Cluster

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture
def run(server):
    model = PPO("MlpPolicy", "CartPole-v1", seed=0)
    # It always pushes to the right.
    model.policy.action_net.bias.data[1] = 1
    with elsewise.inspect(model, "CartPole-v1", episodes=3, seed=5, browser=False) as run:
        yield run


def test_a_rescue_is_saved_and_shown_in_the_environments_own_rendering(run, tmp_path):
    rescue = run.rescue(episode=1, by=4)
    rescue.save(tmp_path / "rescue.gif")
    frames = [np.array(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(Image.open("rescue.gif"))]
    assert len(frames) > rescue.before["steps"]
    # Gymnasium's pole is brown, and there is one on each side.
    poles = np.abs(frames[0] - [202, 152, 101]).sum(2) < 30
    assert all(half.sum() > 100 for half in np.array_split(poles, 2, axis=1))
    assert "data:image/gif;base64," in rescue._repr_html_()
    with pytest.raises(elsewise.ElsewiseError, match=r"must end in \.gif or \.webp"):
        rescue.save("rescue.avi")

    def noise(*_):
        return np.random.default_rng(0).integers(0, 256, (150, 200, 3), np.uint8)

    # Frames that PNG cannot make small, and then an environment that cannot draw.
    for render in (noise, lambda _: None):
        drawing = type("Drawing", (gym.Wrapper,), {"render": render})
        run.simulate(lambda drawing=drawing: drawing(gym.make("CartPole-v1")))
        run.rescue(episode=1, by=4).save("rescue.webp")
        scene = np.array(Image.open("rescue.webp").convert("L"))
        assert (scene.mean() < 210) == (render is noise)


@pytest.fixture
def address():
    # Ray looks for cloud metadata services by itself.
    if not os.environ.get("ELSEWISE_TEST_NAMESPACE"):
        pytest.skip("Ray is started only inside the network namespace of .ci/python")
    context = ray.init(num_cpus=2, include_dashboard=False, object_store_memory=100e6)
    yield context.address_info["gcs_address"]
    ray.shutdown()


def held():
    return 2 - ray.available_resources().get("CPU", 0)


def test_workers_on_ray_give_the_same_rescue_and_leave_nothing_behind(server, run, address, monkeypatch):
    here = run.rescue(episode=1, by=4)
    assert run.simulate("CartPole-v1", workers=2, ray=address).rescue(episode=1, by=4) == here
    until(lambda: held() > 0)
    with pytest.raises(elsewise.ElsewiseError, match="it crashed with SIGABRT"):
        run.simulate(
            lambda: gym.wrappers.TransformAction(gym.make("CartPole-v1"), lambda _: os.abort(), None), ray=address
        )
        run.rescue(episode=1, by=4)
    until(lambda: held() == 0)

    monkeypatch.setenv("ELSEWISE_PYTHON", sys.executable)
    question = ["explain", server.stored(run.name).folder, "--episode", "1", "--outcome", "return", "--up", "4"]
    question += ["--env", "CartPole-v1", "--json", "--workers", "2", "--ray"]
    assert json.loads(command(*question, address, "--video", "rescue.webp")) == here
    assert Image.open("rescue.webp").n_frames > 1
    until(lambda: held() == 0)


def test_an_address_where_no_cluster_listens_is_refused():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(elsewise.ElsewiseError, match=r"cannot join the Ray cluster at 127.*Refused"):
            Cluster(f"127.0.0.1:{silent.getsockname()[1]}", 1)
