"""The server that the plugin starts, and what a run keeps however its script ends."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import types
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import sweep
from harness import COMMAND, Stored, python, until
from toys import Counter, check_counter, play

import elsewise
from elsewise.transport.address import project_runs

SHORT = "import sys, elsewise, toys; r = elsewise.Recorder(e := toys.Counter(), run='run'); toys.play(r, e, 5)\n"


@pytest.fixture
def home(tmp_path):
    with sweep.installed(tmp_path) as folder:
        yield folder


def finished(script, *arguments, **options):
    process = python(script, *arguments, **options)
    output, errors = process.communicate(timeout=120)
    assert process.returncode == 0, errors
    return output, errors


def test_a_sweep_from_two_projects_keeps_everything_in_each_with_one_server(tmp_path):
    sweep.sweep(tmp_path.resolve(), seeds=6, at_once=6)


def test_a_trial_that_was_moved_to_its_own_folder_belongs_to_the_project_that_launched_it(tmp_path, monkeypatch):
    monkeypatch.setenv("TUNE_ORIG_WORKING_DIR", str(tmp_path / "tune"))
    assert project_runs() == str(tmp_path.resolve() / "tune/runs")
    monkeypatch.setitem(sys.modules, "hydra.utils", types.SimpleNamespace(get_original_cwd=lambda: tmp_path / "hydra"))
    assert project_runs() == str(tmp_path.resolve() / "hydra/runs")


def test_an_idle_server_exits_and_the_next_question_starts_it_again(home, tmp_path, monkeypatch, notices):
    monkeypatch.setenv("ELSEWISE_IDLE_SECONDS", "2")
    with elsewise.Recorder(env := Counter(), run="run", recurrent=True) as recorder:
        play(recorder, env, 5)
        [first] = until(lambda: sweep.announced(home))
        threading.Event().wait(4)
        assert sweep.announced(home) == [first]
        assert os.getpriority(os.PRIO_PROCESS, first["pid"]) == min(19, os.nice(0) + 5)
    run = elsewise.connect()
    run.close()
    until(lambda: not sweep.announced(home))
    with run:
        assert run.info()["steps"] == 5
        link = subprocess.run([*COMMAND, "link", "run"], capture_output=True, text=True, check=True).stdout
        with elsewise.connect(url=link) as same:
            assert same.name == "run"
    assert len(notices.matching("started `elsewise serve`")) == 2


def test_a_run_is_found_from_another_folder_and_a_deleted_project_harms_no_other(home, tmp_path):
    for name in ("a", "b", "notebook"):
        (tmp_path / name).mkdir()
    finished(SHORT.replace("'run'", "'first'"), cwd=tmp_path / "a")
    finished(SHORT, cwd=tmp_path / "b")
    shutil.rmtree(tmp_path / "a")
    asking = "import elsewise; print(elsewise.connect('run').info()['steps'])"
    assert finished(asking, cwd=tmp_path / "notebook")[0] == "5\n"
    (tmp_path / "a").mkdir()
    finished(SHORT, cwd=tmp_path / "a")
    assert len(Stored(tmp_path / "a/runs/run")) == len(Stored(tmp_path / "b/runs/run")) == 5
    assert len(sweep.announced(home)) == 2


def test_a_stale_file_blocks_no_start_and_whoever_has_its_port_is_not_shown_the_token(home, tmp_path):
    heard = []

    class Stranger(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(f"{self.path} {self.headers}")
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Stranger) as stranger:
        threading.Thread(target=stranger.serve_forever, daemon=True).start()
        stale = {"url": f"http://127.0.0.1:{stranger.server_port}", "pid": os.getpid(), "started": 2e12}
        (home / "servers").mkdir(parents=True)
        (home / "token").touch(0o600)
        (home / "token").write_text("the-lasting-token")
        (home / "servers/1.json").write_text(json.dumps(stale | {"runs": str(tmp_path / "runs")}))
        try:
            finished(SHORT)
        finally:
            (home / "servers/1.json").unlink()
            stranger.shutdown()
    assert len(Stored(tmp_path / "runs/run")) == 5
    assert heard
    assert "the-lasting-token" not in "".join(heard)


TRAINING = """
import os, signal, sys, time, elsewise, numpy as np, sweep, toys
weights = sweep.exporting(np.zeros(3, np.float32))
env = toys.Counter()
recorder = elsewise.Recorder(env, weights, lambda weights, batch: {"value": batch @ weights}, run=sys.argv[1])
toys.play(recorder, env, 20)
recorder.flush()
recorder.updating()
weights[:] = sweep.weights_of(0, 1)
toys.play(recorder, env, 30)
"""


def check_whole(stored):
    check_counter(stored)
    assert len(stored) == 50
    check_policy(stored)


def check_policy(stored):
    assert (stored.folder / f"policies/{stored.policies()[-1]}.onnx").read_bytes() == sweep.linear_onnx(
        sweep.weights_of(0, 1)
    )


def imported(tmp_path):
    subprocess.run([*COMMAND, "import", *tmp_path.glob("home/spool/*"), "--out", "imported"], check=True)
    return Stored(tmp_path / "imported")


def test_a_final_policy_that_is_slow_to_export_is_kept(tmp_path):
    finished(TRAINING + "recorder._stream.watched.cost = 100", "slow")
    check_whole(imported(tmp_path))


def test_a_full_spool_still_takes_the_final_policy(tmp_path):
    finished(TRAINING.replace("run=sys.argv[1]", "run='full', spool_bytes=3000"))
    stored = imported(tmp_path)
    assert len(stored) < 50
    check_policy(stored)


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ("os.kill(os.getpid(), signal.SIGTERM); time.sleep(60)", -signal.SIGTERM),
        # In the middle of a batch.
        (
            "recorder._stream._options['captions'] = lambda _: os.kill(os.getpid(), signal.SIGTERM)\n"
            "recorder._stream.flush(); time.sleep(60)",
            -signal.SIGTERM,
        ),
        # The program's own handler, which calls the one before it as Lightning's does, decides.
        (
            "before = signal.signal(signal.SIGTERM, lambda *given: before(*given))\n"
            "os.kill(os.getpid(), signal.SIGTERM); time.sleep(0.1); os._exit(7)",
            7,
        ),
    ],
)
def test_sigterm_spools_what_is_unsent(tmp_path, ending, status):
    process = python(TRAINING + ending, "ended")
    process.communicate(timeout=120)
    assert process.returncode == status
    check_whole(imported(tmp_path))


@pytest.mark.parametrize(
    ("name", "ending", "state"),
    [
        ("returns", "", "finished"),
        ("exits", "try: sys.exit(0)\nfinally: recorder.close()", "finished"),
        ("raises", "1 / 0", "interrupted"),
        ("closes", "with recorder: 1 / 0", "interrupted"),
        ("terminated", "os.kill(os.getpid(), signal.SIGTERM); time.sleep(60)", "interrupted"),
        ("raises-later", "recorder._stream.pause(finished=True); 1 / 0", "finished"),
    ],
)
def test_a_run_shows_how_its_training_ended(server, name, ending, state):
    python(TRAINING + ending, name).communicate(timeout=120)
    info = server.info(name)
    assert (info["state"], info["vanished"]) == (state, 0)
    check_whole(server.stored(name))


def test_a_training_that_has_returned_is_finished_until_it_goes_on(server):
    with elsewise.Recorder(env := Counter(), witness=lambda batch: {"value": batch[:, 2]}) as recorder:
        for _ in range(2):
            play(recorder, env, 5)
            recorder.flush()
            until(lambda: server.info(recorder.run).get("state") == "live")
            recorder._stream.pause(finished=True)
            until(lambda: server.info(recorder.run)["state"] == "finished")
            assert server.info(recorder.run)["witness"] is not None
