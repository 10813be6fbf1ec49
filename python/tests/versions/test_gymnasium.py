"""What differs between releases of Gymnasium."""

from functools import partial

import gymnasium as gym
import numpy as np
import pytest
from toys import Counter, check_counter

import elsewise
from elsewise.environments import make

pytestmark = pytest.mark.filterwarnings("ignore")

HAS_MODES = hasattr(gym.vector, "AutoresetMode")
VECTORS = [gym.vector.SyncVectorEnv, partial(gym.vector.AsyncVectorEnv, context="fork")]
COUNTERS = [partial(Counter, lane) for lane in range(2)]


def check_recording(server, env, step=None):
    env.reset(seed=0)
    for _ in range(30):
        (step or env.step)(np.ones(2, int))
    env.close()
    stored = server.stored(env.recorder.run)
    check_counter(stored)
    assert len(stored) > 40


@pytest.mark.parametrize("vector", VECTORS)
@pytest.mark.parametrize("inside", [False, True])
def test_watch_records_a_vector(server, vector, inside):
    statistics = getattr(gym.wrappers, "vector", gym.wrappers).RecordEpisodeStatistics
    check_recording(server, elsewise.watch(statistics(vector(COUNTERS)) if inside else vector(COUNTERS)))


@pytest.mark.skipif(not gym.__version__.startswith("0."), reason="later wrappers have no step_async")
def test_watch_records_a_step_that_is_taken_in_two_halves(server):
    env = elsewise.watch(gym.vector.SyncVectorEnv(COUNTERS))
    check_recording(server, env, lambda actions: (env.step_async(actions), env.step_wait()))


@pytest.mark.skipif(not HAS_MODES, reason="there is only one way to reset")
@pytest.mark.parametrize("vector", VECTORS)
@pytest.mark.parametrize("modes", [("SameStep", "NextStep"), ("NextStep", "SameStep")])
def test_a_second_vector_does_not_change_how_the_first_resets(server, vector, modes):
    first, second = (vector(COUNTERS, autoreset_mode=mode) for mode in modes)
    second.close()
    check_recording(server, elsewise.watch(gym.vector.VectorWrapper(first)))


@pytest.mark.parametrize("shape", [(4,), (8,), (2, 4)])
def test_an_agent_is_played_and_rescued_with_its_frames_stacked(server, shape):
    import torch

    network = torch.nn.Sequential(torch.nn.Flatten(), torch.nn.Linear(np.prod(shape), 2))
    # It always pushes to the right.
    network[1].load_state_dict({"weight": torch.zeros(2, np.prod(shape)), "bias": torch.tensor([0.0, 1])})
    env, witness = make("CartPole-v1", shape), lambda network, batch: {"logits": network(batch)}
    with elsewise.inspect(network, env, witness, episodes=2, browser=False) as run:
        assert run.simulate("CartPole-v1").rescue(episode=1, by=4).found
        assert run.info()["spec"]["observation_space"]["shape"] == list(shape)
