"""An agent that reads one feature of CartPole must be found to rely on it, through a real server and simulator."""

import json
import pickle
import re
from unittest import mock

import gymnasium as gym
import numpy as np
import pytest

import elsewise
from elsewise import lifetime

ANGLE = "<b>angle</b>"


def agent(weights, observations):
    lean = observations @ weights
    return {"logits": np.stack([-lean, lean], 1)}


@pytest.fixture(scope="module")
def run(shared_server):
    weights = np.array([0, 0, 50.0, 0])
    options = {"url": shared_server.link, "features": ["position", "speed", ANGLE, "spin"]}
    # It stays open from test to test, because it is the witness.
    with mock.patch.object(lifetime, "adopt"):
        env = elsewise.watch(gym.make("CartPole-v1"), weights, agent, run="audited", **options)
        for seed in range(20):
            observation, ended = env.reset(seed=seed)[0], False
            while not ended:
                observation, _, ended, _, _ = env.step(int(observation @ weights > 0))
    env.recorder.flush()
    with env.recorder, elsewise.connect("audited", url=shared_server.link, env="CartPole-v1") as run:
        yield run


@pytest.fixture(scope="module")
def audited(run):
    shares = []
    return run.audit(progress=lambda share, _: shares.append(share)), shares


def test_an_audit_is_a_table_of_findings(audited):
    report, shares = audited
    assert shares == sorted(shares)
    assert 0 < shares[len(shares) // 2] < shares[-1] == 1
    assert [row["finding"] for row in report] == list(range(1, len(report) + 1))
    assert [row["text"] for row in report] == [finding["text"] for finding in report.findings]
    relied = next(row for row in report if row["kind"] == "reliance")
    assert ANGLE in relied["text"]
    assert relied["basis"] == "simulator"
    lost = next(row for row in report.evidence() if row["finding"] == relied["finding"])
    assert 0 < lost["low"] < lost["value"] < lost["high"]
    assert relied["text"] in " ".join(repr(report).split())
    assert ANGLE not in report._repr_html_()


def test_a_report_is_one_file_in_which_names_stay_text(audited, tmp_path):
    report, _ = audited
    report.save(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.count("<article>") == len(report)
    assert ANGLE not in page
    assert set(re.findall(r'(?:src|href)="(\w*)', page)) == {"data"}


def test_a_saved_check_fails_until_its_finding_is_gone(run, audited, tmp_path):
    report, _ = audited
    relied = next(row for row in report if row["kind"] == "reliance")
    gone = report.save_check(relied["finding"], tmp_path / "checks")
    kept = report.save_check(relied["finding"], tmp_path / "checks/kept/angle.json", keep=True)
    results = run.check(tmp_path / "checks")
    assert {row["name"]: row["holds"] for row in results} == {str(gone): False, str(kept): True}
    assert {(row["basis"], row["finding"]) for row in results} == {("simulator", relied["text"])}
    assert not results
    assert elsewise.CheckResults(row for row in results if row["holds"])


def test_saving_replaces_no_file_but_another_check(audited, tmp_path):
    report, file = audited[0], tmp_path / "config.json"
    file.write_text("{}", encoding="utf-8")
    with pytest.raises(elsewise.ElsewiseError, match="is not a check"):
        report.save_check(1, file)
    assert file.read_text(encoding="utf-8") == "{}"
    saved = report.save_check(1, tmp_path)
    assert report.save_check(1, saved) == saved


def test_checks_that_cannot_be_run_never_pass(run, audited, tmp_path):
    with pytest.raises(elsewise.ElsewiseError, match="holds no checks"):
        run.check(tmp_path)
    with pytest.raises(elsewise.ElsewiseError, match="cannot read the check"):
        run.check(tmp_path / "absent.json")
    file = audited[0].save_check(1, tmp_path)
    check = json.loads(file.read_text(encoding="utf-8"))
    check["spec"]["observation_space"] = {"type": "Discrete", "n": 3}
    for text, cause in [("{", "not JSON"), (json.dumps(check), "other observations")]:
        file.write_text(text, encoding="utf-8")
        with pytest.raises(elsewise.ElsewiseError, match=cause):
            run.check(file)


def test_a_copy_keeps_the_findings_and_says_what_it_cannot_do(audited, tmp_path):
    report, _ = audited
    copy = pickle.loads(pickle.dumps(report))
    assert (copy, copy.findings, copy.notes) == (report, report.findings, report.notes)
    with pytest.raises(elsewise.ElsewiseError, match="no server"):
        copy.save(tmp_path / "report.html")


def test_mistakes_are_named(run, audited):
    with pytest.raises(elsewise.ElsewiseError, match="two policies"):
        run.compare()
    with pytest.raises(elsewise.ElsewiseError, match="policy 77"):
        run.audit(77)
    with pytest.raises(elsewise.ElsewiseError, match="no finding 0"):
        audited[0].save_futures(0, "futures.gif")
