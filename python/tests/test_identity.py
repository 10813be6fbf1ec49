"""Each agent has its own run, and each row has the outputs of the policy that took it."""

import pickle
import re
import shlex
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from gymnasium import spaces
from harness import ROOT, Stored
from harness import elsewise as command
from toys import Counter, Sampled, play

import elsewise
from elsewise import stream
from elsewise.__main__ import deliver
from elsewise.agents import allowance

SPOOLS = ROOT / "packages/core/test/run/fixtures/spools-1"


def witness(weights, batch):
    return {"value": batch @ weights}


def train(weights, updates=2, **options):
    env = Counter()
    with elsewise.Recorder(env, weights, witness, **options) as recorder:
        for _ in range(updates):
            play(recorder, env, 1)
            weights += 0.5
        play(recorder, env, 1)
    return recorder


def test_a_name_belongs_to_one_agent_which_is_known_again_by_its_weights(server, notices):
    first = np.array([1.0, 2, 3])
    assert train(first, run="seeds").run == "seeds"
    other = train(np.array([-3.0, 1, -2]), run="seeds")
    assert other.run == "seeds-2"
    assert len(notices.matching('as "seeds-2", since another agent has that name')) == 1
    assert elsewise.connect().name == elsewise.connect("seeds").name == "seeds-2"
    assert elsewise.connect("seeds", url=server.link).name == "seeds-2"
    assert len(notices.matching('"seeds-2" is the latest run that was recorded as "seeds"')) == 1
    assert elsewise.connect("seeds", exact=True).name == "seeds"

    resumed = train(first.copy(), run="seeds")
    assert server.stored("seeds")["policy"].tolist() == [0, 1, 2, 3, 4, 5]
    assert train(np.array([1.0, 2, 3]), run="seeds").run == "seeds-3"
    assert elsewise.connect(resumed.run).name == "seeds"
    assert train(np.zeros(3), run="seeds", resume=True).run == "seeds-3"
    assert train(first + 1, run="seeds", resume=False).run == "seeds-4"


def test_copies_of_a_recorder_share_its_run_but_not_its_versions(server):
    original = elsewise.Recorder(Counter(), np.ones(3), witness, run="copies")
    for recorder in (pickle.loads(pickle.dumps(original)), original):
        with recorder:
            play(recorder, Counter(), 2)
    assert server.stored("copies")["policy"].tolist() == [0, 0, 1, 1]


def test_connect_never_stands_in_another_run_for_one_that_was_refused(server, notices):
    train(np.ones(3), run="refused", features=["x", "y", "z"])
    train(-np.ones(3), run="refused", features=["lane", "episode", "time"])
    for name in (None, "refused"):
        with pytest.raises(elsewise.ElsewiseError, match=r'recorded "refused" to .* because the server refused it'):
            elsewise.connect(name)
    assert notices.matching("the server refused the run")
    pattern, _, out = shlex.split(notices.matching("to load what was recorded")[0].split("elsewise import ")[1])
    command("import", *Path(pattern).parent.glob(Path(pattern).name), "--out", out)
    assert re.fullmatch(".*/runs/refused-.{8}", out)
    assert len(Stored(Path(out))) == 3


def test_a_late_spool_goes_to_its_own_agents_run(own_server, notices, patient):
    train(np.array([1.0, 2, 3]), run="late")
    [spool] = (own_server.home / "spool").iterdir()
    notices.matching("no server is running|to load what was recorded")
    own_server.start()
    train(np.array([-3.0, 1, -2]), updates=0, run="late")
    assert [deliver(spool), deliver(spool)] == ["late-2", "late-2"]
    assert [len(own_server.stored(name)) for name in ("late", "late-2")] == [1, 3]


def test_spools_of_the_first_release_are_delivered_whole_to_a_run_each(server, tmp_path):
    spools = [Path(shutil.copy(SPOOLS / f"{name}.elsewise", tmp_path)) for name in ("left", "right")]
    companions = {}
    assert [deliver(spool, companions) for spool in spools * 2] == ["exp", "exp-2"] * 2
    for spool, name in zip(spools, ("exp", "exp-2"), strict=True):
        assert len(server.stored(name)) == 24
        assert (server.runs / name / "policies/0.onnx").read_bytes() in spool.read_bytes()


def in_place(weights):
    return weights, witness, lambda change: weights.__iadd__(change), lambda: weights


def rebound(weights):
    agent = SimpleNamespace(layers=[{"weights": weights}])

    def learn(change):
        agent.layers = [{"weights": agent.layers[0]["weights"] + change}]

    return agent, lambda own, batch: witness(own.layers[0]["weights"], batch), learn, lambda: agent.layers[0]["weights"]


def hidden(weights):
    return None, lambda batch: witness(weights, batch), lambda change: weights.__iadd__(change), lambda: weights


@pytest.mark.parametrize("head_start", [60, 0.002])
@pytest.mark.parametrize("period", [1, 5, 70])
@pytest.mark.parametrize("kind", [in_place, rebound, hidden])
def test_a_row_has_the_outputs_of_the_policy_that_took_it_or_none(server, monkeypatch, kind, period, head_start):
    monkeypatch.setattr(allowance, "HEAD_START_SECONDS", head_start)
    monkeypatch.setattr(allowance, "SHARE", 0)
    monkeypatch.setattr(allowance, "WALL_SHARE", 0)
    monkeypatch.setattr(stream, "FLUSH_SECONDS", 60)
    model, function, learn, current = kind(np.ones(3))
    env, random, values = (
        elsewise.watch(Sampled(spaces.Box(-1, 1, (3,))), model, function),
        np.random.default_rng(0),
        [],
    )
    observation, _ = env.reset()
    for step in range(1, 401):
        values.append(observation @ current())
        observation, _, _, ended, _ = env.step(0)
        observation = env.reset()[0] if ended else observation
        if step % period == 0:
            learn(random.normal(size=3))
        if step % 100 == 0:
            env.recorder.flush()
    env.close()

    stored = server.stored(env.recorder.run)
    given = np.array(stored.table["value"].to_pylist() if "value" in stored else [None] * 400, float)
    known = np.isfinite(given)
    np.testing.assert_allclose(given[known], np.array(values)[known], rtol=1e-5, atol=1e-6)
    policies = set(zip(stored["policy"][known], np.flatnonzero(known) // period, strict=True))
    assert len(policies) == len({version for version, _ in policies})
    if head_start == 60:
        assert known[100 if kind is hidden else 0 :].all()


def test_a_witness_that_changes_after_it_was_offered_no_longer_vouches(server):
    env, weights = Sampled(spaces.Box(-1, 1, (3,))), np.ones(3)
    with elsewise.Recorder(env, witness=lambda batch: witness(weights, batch)) as recorder:
        play(recorder, env, 600)
        recorder.flush()
        with elsewise.connect() as run:
            assert run.assess([0.5, 0, 0], 240)["evidence"] == "agent"
            weights *= -1
            assert run.assess([0.5, 0, 0], 240)["evidence"] == "model"


def test_an_answer_names_its_policy_and_says_when_that_would_have_acted_otherwise(server):
    def leaning(weights, batch):
        return {"logits": np.stack([-batch @ weights, batch @ weights], 1)}

    env, weights = Sampled(spaces.Box(-1, 1, (1,))), np.ones(1)
    with elsewise.Recorder(env, weights, leaning) as recorder:
        play(recorder, env, 300)
        weights *= -1
        play(recorder, env, 300)
        recorder.flush()
        with elsewise.connect() as run:
            early, late = run.explain_all([{"step": step, "goals": elsewise.change()} for step in (0, 300)], 240)
            assert run.policies() == [{"version": 1, "step": 300, "return": 7, "estimated": False}]
    assert (late.policy, late.note, early.policy) == (1, None, 1)
    assert early.note.startswith("Policy 1 would not have acted as policy 0 did")
    assert repr(early).endswith(f"(policy 1; policy 0 took this step). {early.note}")
