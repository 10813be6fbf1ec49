"""The user's own `render`, `valid` and `mask`, asked from the real server."""

import base64
import re
import types
import zlib

import numpy as np
import pytest
from harness import until
from toys import Counter, play

import elsewise


def view(run, name, *frames):
    params = {"frames": [np.float64(frame) for frame in frames]}
    return run.server.request({"type": "view", "run": run.name, "name": name, "params": params}, 60)


def test_an_adapter_names_draws_judges_and_masks(server):
    adapter = types.SimpleNamespace(
        features=["lane", "episode", "time"],
        render=lambda observation: np.full((2, 1, 3), observation[2] / 5),
        valid=lambda observation: observation[2] >= 0 or "time runs forward",
        mask=lambda observation: [True, True, observation[2] > 0],
    )
    with elsewise.Recorder(env := Counter(), adapter=adapter) as recorder:
        play(recorder, env, 5)
        until(lambda: server.info(recorder.run).get("adapter") == ["draw", "violations", "mask"])
    until(lambda: "adapter" not in server.info(recorder.run))
    stored = server.stored(recorder.run)
    assert stored["mask"][:, 2].tolist() == (stored["time"] > 0).tolist()

    with elsewise.connect() as run:
        assert [each["name"] for each in run.info()["spec"]["observation_space"]["features"]] == adapter.features
        assert view(run, "violations", [0, 0, 1], [0, 0, -1]) == [[], ["time runs forward"]]
        svg = run._draw(None, {"step": 1, "text": "", "before": {}})
    png = base64.b64decode(re.search(r"base64,([^\"]*)", svg)[1])
    assert zlib.decompressobj().decompress(png[png.index(b"IDAT") + 4 :]) == bytes([0, 51, 51, 51] * 2)


@pytest.mark.parametrize(
    ("options", "name", "message"),
    [
        (
            {"valid": lambda _: None},
            "violations",
            "valid must return True, False or the reason as text, but returned None",
        ),
        ({"valid": lambda _: 1 / 0}, "violations", "failed in violations: ZeroDivisionError"),
        ({"render": lambda _: np.zeros((3, 9, 9))}, "draw", r"but returned shape \(3, 9, 9\)"),
        ({"render": lambda _: {"width": 1, "height": 1}}, "draw", "at shapes"),
    ],
)
def test_a_fault_in_a_function_is_named(server, options, name, message):
    with elsewise.Recorder(env := Counter()) as recorder:
        play(recorder, env, 5)
    with elsewise.connect(**options) as run, pytest.raises(elsewise.ElsewiseError, match=message):
        view(run, name, [0, 0, 0])


def test_what_is_no_adapter_is_refused_at_once():
    with pytest.raises(elsewise.ElsewiseError, match="adapter must be an object with some of"):
        elsewise.Recorder(Counter(), adapter="track.mjs")
    with pytest.raises(elsewise.ElsewiseError, match="valid must be a function of one observation"):
        elsewise.Recorder(Counter(), valid=True)


def test_no_answer_fails_the_users_own_rule(server):
    random = np.random.default_rng(0)
    with elsewise.Recorder(env := Counter(), witness=lambda batch: {"value": batch[:, 0] + batch[:, 1]}) as recorder:
        recorder.reset(np.float32([-0.5, -0.5, 0]))
        for _ in range(600):
            recorder.step(0, random.uniform(-1, 1, env.observation_space.shape), 0, False, False)
        recorder.flush()
        question = {"step": 0, "goals": [elsewise.up("value", 0.5)]}
        for frozen in (0, 1):
            with elsewise.connect(valid=lambda observation, i=frozen: observation[i] <= -0.5) as run:
                answer = run.explain(question)
            assert answer.observation[frozen] <= -0.5 < answer.observation[1 - frozen]
