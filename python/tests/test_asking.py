"""An agent whose value depends on one feature must get a counterfactual that changes that feature alone."""

import base64
import re
from unittest import mock
from xml.etree import ElementTree

import numpy as np
import pytest
from gymnasium import spaces
from toys import Counter, Sampled, play

import elsewise
from elsewise import lifetime

NAME = "<script>height"


def agent(weights, batch):
    height = batch["body"][:, 0] * weights[0]
    return {"value": height, "logits": np.stack([height, -height], 1)}


@pytest.fixture(scope="module")
def live(shared_server):
    env = Sampled(spaces.Dict({"body": spaces.Box(-1, 1, (2,)), "gear": spaces.Discrete(3)}))
    features = {"body": [{"name": NAME, "words": {"more": "it had <b>flown</b> higher"}}, "wind"]}
    # It stays open from test to test.
    with mock.patch.object(lifetime, "adopt"):
        recorder = elsewise.Recorder(env, np.array([4.0]), agent, url=shared_server.link, features=features)
        play(recorder, env, 2000)
    recorder.flush()
    with recorder, elsewise.connect(recorder.run, url=shared_server.link) as run:
        run.env, run.recorder = env, recorder
        run.low = next(step for step, each in enumerate(env.acted_on) if each["body"][0] < -0.5)
        yield run


def test_an_answer_is_numpy_and_the_agent_bears_it_out(live):
    answer = live.explain(step=live.low, goals=[elsewise.up("value", by=2)], timeout=240)
    asked = live.env.acted_on[live.low]
    assert answer.evidence == answer["evidence"] == "agent"
    assert answer.observation["body"].dtype == np.float32
    assert 4 * (answer.observation["body"][0] - asked["body"][0]) >= 2 - 1e-5
    assert (answer.observation["body"][1], answer.observation["gear"]) == (asked["body"][1], asked["gear"])
    assert "flown" in answer.text


def test_many_questions_about_any_observation(live):
    observations = [{"body": np.array([height, 0.25]), "gear": np.int64(1)} for height in (-0.6, 0.5, 0.3)]
    answers = live.explain_all(
        [{"observation": each, "goals": elsewise.change("action")} for each in observations], 240
    )
    assert [np.sign(answer.observation["body"][0]) for answer in answers] == [1, -1, -1]
    assert live.assess(observations[1])["outcomes"]["value"] == 2
    assert ElementTree.fromstring(answers[0].picture()).tag.endswith("svg")


def test_a_notebook_shows_picture_sentence_and_table_and_text_stays_text(live):
    answer = live.explain(step=live.low, goals=[elsewise.up("value", by=2)], timeout=240)
    page = answer._repr_html_()
    assert "<script>" not in page
    assert "it had &lt;b&gt;flown" in page
    assert "<td>&lt;script&gt;height</td>" in page
    picture = ElementTree.fromstring(base64.b64decode(re.search(r'base64,([^"]+)', page)[1]))
    assert NAME in "".join(picture.itertext())
    assert "<b>flown</b>" in "".join(picture.itertext())
    assert NAME in repr(answer)

    stuck = live.explain(step=live.low, goals=[elsewise.up("value", by=2)], freeze=NAME, timeout=240)
    assert (stuck.found, stuck.observation, repr(stuck)) == (False, None, f"{stuck.text}\nAbout policy 0")
    assert f"freezing {NAME}" in stuck["reason"]
    assert "<img" in stuck._repr_html_()


def test_a_bad_question_names_its_fault_and_the_next_one_works(live):
    with pytest.raises(elsewise.ElsewiseError, match="valour"):
        live.explain(step=0, goals=[elsewise.down("valour")], timeout=240)
    with pytest.raises(elsewise.ElsewiseError, match=r"\['gear'\] is missing"):
        live.assess({"body": [0, 0]})
    assert live.info()["steps"] >= 2000


@pytest.mark.parametrize("topic", ["steps", "answers"])
def test_subscriptions(live, topic):
    standing = {"question": {"goals": [elsewise.up("value", by=1)]}, "when": {"outcome": "value", "below": 0}}
    with live.subscribe(topic, timeout=240, **standing if topic == "answers" else {"observations": True}) as events:
        play(live.recorder, live.env, 20)
        live.recorder.flush()
        event = next(events)
    if topic == "steps":
        expected = [each["body"] for each in live.env.acted_on[event["from"] :][: event["count"]]]
        np.testing.assert_array_equal(event["observations"]["body"], expected)
    else:
        assert event.before["value"] < 0
        assert event.after["value"] >= event.before["value"] + 1


def test_a_recurrent_policy_that_cannot_be_asked_is_explained_by_its_recording(server):
    env = Counter()
    with elsewise.Recorder(env, recurrent=True) as recorder:
        for step in range(300):
            play(recorder, env, 1, value=float(step))
    with elsewise.connect() as run:
        answer = run.explain(step=0, goals=[elsewise.up("value", 100)], method="nun", timeout=240)
    assert answer.evidence == "recorded"
    assert answer.after["value"] == answer["path"]["from"] >= 100


def test_a_missing_server_or_run_is_one_clear_line(shared_server):
    with pytest.raises(elsewise.ElsewiseError, match="no server is running"):
        elsewise.connect()
    with pytest.raises(elsewise.ElsewiseError, match='there is no run "nothing"'):
        elsewise.connect("nothing", url=shared_server.link)
