"""Recorder in hand-written torch and JAX loops."""

import itertools
from functools import partial

import gymnasium as gym
import jax
import jax.numpy as jnp
import numpy as np
import pytest
import torch
from harness import until
from sacred import Interrogation, check_outputs, fingerprint, joined, rough_weather, seed
from toys import Counter, check_counter, play

import elsewise


def witness(network, observations):
    heads = network(observations)
    return {"value": heads[:, 0], "logits": heads[:, 1:]}


def unexportable(network, observations):
    return witness(network, torch.from_numpy(observations.numpy()))


def train(recording=None, between=lambda recorder: None, tells=False):
    """As in CleanRL: tensors that carry gradients, and an update after each rollout."""
    seed()
    envs = gym.vector.SyncVectorEnv([partial(Counter, lane) for lane in range(2)], autoreset_mode="SameStep")
    network = torch.nn.Sequential(torch.nn.Linear(3, 8), torch.nn.Tanh(), torch.nn.Linear(8, 4))
    optimiser, acted = torch.optim.Adam(network.parameters(), 0.01), []
    recorder = recording and elsewise.Recorder(envs, network, **recording)
    observation = torch.tensor(envs.reset()[0])
    if recorder:
        recorder.reset(observation)
    for _ in range(6):
        loss = 0
        for _ in range(16):
            outputs = witness(network, observation)
            choice = torch.distributions.Categorical(logits=outputs["logits"])
            action = choice.sample()
            following, reward, *ends = envs.step(action.numpy())
            observation, error = torch.tensor(following), torch.tensor(reward) - outputs["value"]
            loss += (error**2 - error.detach() * choice.log_prob(action)).mean()
            acted.append({name: each.detach() for name, each in outputs.items()})
            if recorder:
                recorder.step(action, observation, reward, *ends, **outputs if tells else {})
        between(recorder)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    return fingerprint(network), recorder, network, joined(acted)


def test_a_seeded_run_ends_with_the_same_bits_while_it_answers_as_the_witness(server, notices):
    alone, interrogation = train()[0], Interrogation("asked loop", np.zeros(3))
    rollouts = itertools.count(1)

    def insist(recorder):
        recorder.flush()
        if next(rollouts) > 3:
            interrogation.await_answer()

    assert train({"witness": unexportable, "run": "asked loop"}, insist)[0] == alone
    interrogation.stop()
    assert notices.matching("does not export")


def test_a_server_that_is_absent_stalls_dies_and_returns_changes_nothing(own_server, eager, notices):
    alone = train()[0]
    with rough_weather(own_server, notices, "rough") as next_fault:
        assert train({"witness": witness, "run": "rough"}, lambda _: next_fault())[0] == alone
    check_counter(own_server.stored("rough"))
    assert len(own_server.stored("rough")) == 192


@pytest.mark.parametrize("tells", [True, False])
def test_each_row_has_the_outputs_of_the_policy_that_acted(server, tells):
    _, recorder, network, acted = train({"witness": witness}, elsewise.Recorder.updating, tells)
    recorder.close()
    stored = server.stored(recorder.run)
    check_counter(stored)
    check_outputs(stored, acted)
    assert stored["policy"].tolist() == np.repeat(range(6), 32).tolist()
    with torch.no_grad():
        expected = witness(network, torch.tensor(stored["observation"]))
    for version in (stored.policies()[-1], elsewise.add_witness(recorder.run, network, witness)):
        check_outputs(stored.ask(version, stored["observation"]), expected)


def test_a_question_straight_after_training_is_about_the_trained_agent(server):
    env, network = Counter(), torch.nn.Linear(3, 4)
    with elsewise.Recorder(env, network, witness) as recorder:
        for bias in (1, 2):
            network.load_state_dict({"weight": torch.eye(4, 3), "bias": torch.full([4], bias)})
            play(recorder, env, 600)
            recorder.flush()
            until(lambda: server.info(recorder.run).get("model"), 240)
    with elsewise.connect() as run:
        trained = run.explain(step=1199, goals=elsewise.up("value"))
        assert trained.before["value"] == 2
        assert run.explain(step=0, goals=elsewise.up("value"), policy=trained.policy).before["value"] == 2


@jax.jit
def jax_witness(weights, observations):
    return {"value": observations @ weights, "q": jnp.ones((len(observations), 3), jnp.bfloat16) * weights[0]}


def test_jax_arrays_are_recorded_and_replaced_weights_are_followed(server):
    env, weights = Counter(), jnp.array([1.0, 2, 3])
    recorder = elsewise.Recorder(env, weights, jax_witness)
    recorder.reset(jnp.asarray(env.reset()[0].copy()))
    for _ in range(2):
        recorder.step(jnp.int32(1), *map(jnp.array, env.step(1)[:4]))
    play(recorder, env, 98)
    recorder.updating(2 * weights)
    play(recorder, env, 100)
    recorder.flush()
    with elsewise.connect() as run:
        assessed = run.assess(jnp.ones(3), timeout=240)
    recorder.close()

    assert (assessed["evidence"], assessed["outcomes"]["value"]) == ("agent", 12)
    stored, factor = server.stored(recorder.run), np.repeat([1, 2], 100)
    check_counter(stored)
    np.testing.assert_array_equal(stored["value"], factor * (stored["observation"] @ [1, 2, 3]))
    np.testing.assert_array_equal(stored["q"][:, 0], factor)
    np.testing.assert_array_equal(stored["policy"], factor - 1)
