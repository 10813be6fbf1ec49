"""Whatever becomes of the server, training carries on, and every step is stored, spooled or counted."""

import pickle
import shlex
import signal
import subprocess
import sys
import time
import tracemalloc

import pytest
from harness import COMMAND, Stored, python, until
from toys import Counter, check_counter, play

import elsewise

# Steps of 40 kB, so that a few hundred fill the socket's buffers.
WIDE = 10_000


def test_without_a_server_steps_are_spooled_and_the_printed_command_imports_them(tmp_path, notices):
    env = Counter()
    with elsewise.Recorder(env, run="two words") as recorder:
        for _ in range(3):
            play(recorder, env, 50)
            recorder.flush()
    assert len(notices.matching("no server is running.*elsewise serve")) == 1
    [advice] = notices.matching("elsewise import")
    subprocess.run(f"{shlex.join(COMMAND)} {advice[advice.index('import ') :]}", shell=True, check=True)
    stored = Stored(tmp_path / "runs/two words")
    check_counter(stored)
    assert len(stored) == 150


def test_a_server_that_comes_late_or_is_killed_and_restarted_gets_every_step_once(own_server, patient, notices):
    env = Counter()
    with elsewise.Recorder(env, witness=lambda batch: {"value": batch[:, 2]}) as recorder:
        for _ in range(3):
            play(recorder, env, 100)
            recorder.flush()
            own_server.start()
            until(lambda: own_server.info(recorder.run).get("witness") == 0)
            play(recorder, env, 100)
            recorder.flush()
            own_server.kill()
        own_server.start()
    stored = own_server.stored(recorder.run)
    check_counter(stored)
    assert len(stored) == 600
    assert not list((own_server.home / "spool").iterdir())
    assert notices.matching("no server is running|lost the server|connected to")


def test_a_stalled_server_costs_bounded_memory_and_disk_and_what_is_dropped_is_counted(own_server, patient, notices):
    own_server.start()
    env = Counter(width=WIDE)
    with elsewise.Recorder(env, queue_bytes=2e6, spool_bytes=3e6) as recorder:
        play(recorder, env, 1)
        until(lambda: own_server.info(recorder.run))
        own_server.signal(signal.SIGSTOP)
        tracemalloc.start()
        play(recorder, env, 1999)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert peak < 10e6
        assert 0 < until(lambda: sum(each.stat().st_size for each in own_server.home.glob("spool/*"))) <= 3e6
        own_server.signal(signal.SIGCONT)
        until(lambda: not recorder._stream.link.outbox.busy)
    info = own_server.info(recorder.run)
    assert info["dropped"] == recorder.dropped == 2000 - info["steps"] > 1000
    assert len(notices.matching("dropping steps")) == 1
    assert notices.matching(f"{recorder.dropped} steps of")


LEAVING = f"""
import sys, time, elsewise, toys
envs = [toys.Counter(width={WIDE}) for _ in range(3)]
recorders = [elsewise.Recorder(env, run=f"run{{i}}") for i, env in enumerate(envs)]
for count in (1, 299):
    for recorder, env in zip(recorders, envs):
        toys.play(recorder, env, count)
        recorder._stream.link.tried.wait()
    print(time.time(), flush=True)
    sys.stdin.readline()
"""


@pytest.mark.parametrize("fault", [signal.SIGSTOP, signal.SIGKILL])
def test_exit_takes_under_five_seconds_and_leaves_the_rest_in_the_spool(own_server, fault):
    own_server.start()
    script = python(LEAVING)
    script.stdout.readline()
    until(lambda: all(own_server.info(f"run{i}") for i in range(3)))
    own_server.signal(fault)
    output, errors = script.communicate("\n\n", timeout=120)
    assert time.time() - float(output) < 5
    assert script.returncode == 0
    assert "Traceback" not in errors
    assert errors.count("python -m elsewise") == 3

    own_server.kill()
    own_server.start()
    subprocess.run([sys.executable, "-m", "elsewise", *2 * list(own_server.home.glob("spool/run0-*"))], check=True)
    stored = own_server.stored("run0")
    check_counter(stored)
    assert len(stored) == 300


FORKING = """
import multiprocessing, os, sys, elsewise, toys
env = toys.Counter()
recorder = elsewise.Recorder(env, run="forked")
toys.play(recorder, env, 5)
recorder._stream.link.tried.wait()
child = multiprocessing.get_context("fork").Process(target=toys.play, args=(recorder, toys.Counter(1), 7))
child.start()
child.join()
if os.fork() == 0:
    sys.exit()
os.wait()
toys.play(recorder, env, 5)
raise KeyboardInterrupt
"""


def test_a_forked_child_neither_repeats_nor_disturbs_its_parent_and_an_interrupt_loses_nothing(server):
    _, errors = python(FORKING).communicate(timeout=120)
    assert "lost the server" not in errors
    stored = server.stored("forked")
    check_counter(stored)
    assert sorted(stored["observation"][:, 0]) == [0] * 10 + [1] * 7
    assert server.info("forked")["state"] == "interrupted"


def test_a_killed_parent_is_reported_though_its_forked_child_lives_on(server):
    script = FORKING[: FORKING.index("child =")].replace("forked", "orphan") + (
        "os.fork() and os._exit(1)\nprint(flush=True)\nsys.stdin.readline()"
    )
    process = python(script)
    process.stdout.readline()
    until(lambda: server.info("orphan")["state"] == "interrupted")
    process.communicate("\n")


def test_a_pickled_recorder_joins_the_same_run(server):
    env = Counter()
    with elsewise.Recorder(env) as recorder:
        play(recorder, env, 5)
        with pickle.loads(pickle.dumps(recorder)) as copy:
            play(copy, Counter(1), 4)
    assert len(server.stored(recorder.run)) == 9


def test_reaching_the_budget_stops_recording_and_deletes_nothing(server, notices):
    env = Counter()
    with elsewise.Recorder(env, budget_bytes=1000) as recorder:

        def stopped():
            play(recorder, env, 100)
            recorder.flush()
            return notices.matching("recording has stopped.*budget")

        assert len(until(stopped)) == 1
        play(recorder, env, 100)
    assert notices.matching(f"{recorder.dropped} steps of")
    assert server.info(recorder.run)["dropped"] == recorder.dropped
    check_counter(server.stored(recorder.run))


@pytest.mark.parametrize("fault", ["token", "spaces"])
def test_a_refused_run_is_spooled(server, notices, fault):
    with elsewise.Recorder(Counter(width=4), run=f"taken-{fault}") as first:
        play(first, Counter(width=4), 1)
    options = {"url": server.url, "token": "wrong"} if fault == "token" else {}
    with elsewise.Recorder(Counter(), run=first.run, **options) as recorder:
        play(recorder, Counter(), 5)
    assert len(notices.matching("the server refused the run.*(token|space)")) == 1
    assert notices.matching("elsewise import")


def test_a_named_server_is_reached_without_the_state_folder(shared_server, monkeypatch, patient, notices):
    monkeypatch.setenv("ELSEWISE_URL", shared_server.url.removeprefix("http://") + "/")
    monkeypatch.setenv("ELSEWISE_TOKEN", shared_server.token + "\n")
    with elsewise.Recorder(Counter()) as recorder:
        play(recorder, Counter(), 5)
    assert len(shared_server.stored(recorder.run)) == 5
    assert shared_server.token not in "".join(notices.lines)
