"""A sweep from two project folders, with no server running: `python tests/sweep.py [SEEDS] [AT_ONCE]`.

Each seed is a process that leaves everything to the exit. It fails unless each run is whole, in its own project, with
its final policy, and each project had one server.
"""

import json
import os
import shlex
import signal
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from harness import COMMAND, Stored, python

PROJECTS = ("a", "b")
STEPS = 600

SEED = """
import sys, elsewise, numpy as np, sweep, toys
seed = int(sys.argv[1])
weights = sweep.exporting(np.zeros(3, np.float32))
env = toys.Counter(seed)
recorder = elsewise.Recorder(env, weights, lambda weights, batch: {"value": batch @ weights}, run=sys.argv[2])
for update in (1, 2, 3):
    recorder.updating()
    weights[:] = sweep.weights_of(seed, update)
    toys.play(recorder, env, sweep.STEPS // 3)
"""


def weights_of(seed, update):
    return np.float32([seed, 1, update])


def exporting(weights):
    """Lets a NumPy model export as a torch module does, which spares each seed the import of torch."""
    from elsewise.agents.agent import FunctionAgent

    FunctionAgent.onnx = lambda agent, observations, check: linear_onnx(agent._model)
    return weights


def linear_onnx(weights):
    """value = observation @ weights, in the field numbers of onnx.proto."""

    def message(*fields):
        encoded = b""
        for number, value in fields:
            data = value.encode() if isinstance(value, str) else value
            encoded += bytes([number << 3, data] if isinstance(data, int) else [number << 3 | 2, *length(data), *data])
        return encoded

    def length(data):
        return [len(data)] if len(data) < 128 else [len(data) & 127 | 128, len(data) >> 7]

    def rows(name, width):
        shape = message((1, message((2, "n"))), (1, message((1, width))))
        return message((1, name), (2, message((1, message((1, 1), (2, shape))))))

    node = message((1, "observation"), (1, "weights"), (2, "value"), (4, "MatMul"))
    constant = message((1, len(weights)), (1, 1), (2, 1), (8, "weights"), (9, weights.tobytes()))
    graph = message((1, node), (2, "linear"), (5, constant), (11, rows("observation", 3)), (12, rows("value", 1)))
    return message((1, 8), (7, graph), (8, message((2, 17))))


def announced(home):
    return [json.loads(path.read_text()) for path in home.glob("servers/*.json")]


@contextmanager
def installed(folder):
    """The command on PATH, and a state folder whose servers are ended afterwards."""
    (folder / "bin").mkdir()
    (folder / "bin/elsewise").write_text(f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@" --port 0\n')
    (folder / "bin/elsewise").chmod(0o755)
    before, home = dict(os.environ), folder / "home"
    os.environ |= {"PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}", "ELSEWISE_HOME": str(home)}
    try:
        yield home
    finally:
        os.environ.clear()
        os.environ |= before
        for server in announced(home):
            with suppress(ProcessLookupError):
                os.killpg(server["pid"], signal.SIGKILL)


def sweep(folder, seeds, at_once):
    def place(seed):
        """Both projects use the same names."""
        return folder / PROJECTS[seed % 2], f"seed-{seed // 2}"

    def train(seed):
        project, name = place(seed)
        process = python(SEED, seed, name, cwd=project)
        _, errors = process.communicate()
        assert process.returncode == 0, errors
        return errors

    for project in PROJECTS:
        (folder / project).mkdir()
    with installed(folder) as home, ThreadPoolExecutor(at_once) as pool:
        logs = list(pool.map(train, range(seeds)))
        assert not list(home.glob("spool/*")), "".join(log for log in logs if "spool" in log)
        assert sorted(each["runs"] for each in announced(home)) == [str(folder / each / "runs") for each in PROJECTS]
        assert "".join(logs).count("started `elsewise serve`") == len(PROJECTS)
        token = (home / "token").read_text()
        assert token not in "".join([*logs, (home / "serve.log").read_text()])
    assert len(list(folder.glob("*/runs/*"))) == seeds
    for seed, log in enumerate(logs):
        project, name = place(seed)
        stored = Stored(project / "runs" / name)
        assert str(stored.folder) in log
        assert stored["observation"][:, 0].tolist() == [seed] * STEPS
        final = stored.folder / f"policies/{stored.policies()[-1]}.onnx"
        assert final.read_bytes() == linear_onnx(weights_of(seed, 3))


if __name__ == "__main__":
    count, parallel = [*map(int, sys.argv[1:]), *[100, 10][len(sys.argv) - 1 :]]
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as temporary:
        sweep(Path(temporary).resolve(), count, parallel)
    print(f"{count} runs are whole, each in its project, with one server for each: {time.monotonic() - start:.0f} s")
