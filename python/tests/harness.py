"""The real server, and what it has stored."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pyarrow as pa

from elsewise.stored import numbers_of, read_spec, read_tables
from elsewise.transport.server import Server as Observer

ROOT = Path(__file__).resolve().parents[2]
COMMAND = [shutil.which("node"), str(ROOT / "apps/recorder/bin/elsewise.js")]


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition was never met"
        time.sleep(0.02)
    return result


def elsewise(*arguments):
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def python(script, *arguments, prefix=(), cwd=None):
    """A script that can import the tests' modules."""
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(
        [*prefix, sys.executable, "-c", script, *map(str, arguments)], env=env, cwd=cwd, text=True, **pipes
    )


class Server:
    def __init__(self, folder, *options):
        self.runs, self.home, self.options = folder / "runs", folder / "home", options
        self.process = None

    def start(self):
        self.process = subprocess.Popen(
            [*COMMAND, "serve", self.runs, "--port", "0", *self.options],
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | {"ELSEWISE_HOME": str(self.home)},
            start_new_session=True,
        )
        self.link = self.process.stdout.readline().strip()
        self.url, self.token = self.link.split("/#token=")
        return self

    def signal(self, number):
        os.killpg(self.process.pid, number)

    def kill(self):
        if self.process and self.process.poll() is None:
            self.signal(signal.SIGKILL)
            self.process.communicate()

    def info(self, run):
        observer = Observer(self.url, self.token)
        try:
            return next((each for each in observer.runs() if each["name"] == run), {})
        finally:
            observer.close()

    def stored(self, run):
        return Stored(self.runs / run)


class Stored:
    """`stored["value"]` is a column, with a row for each step that has one."""

    def __init__(self, folder):
        self.folder = folder
        self.spec = read_spec(folder)
        self.table = pa.concat_tables(list(read_tables(folder)), promote_options="default")

    def __len__(self):
        return len(self.table)

    def __contains__(self, name):
        return name in self.table.column_names

    def __getitem__(self, name):
        rows = numbers_of(self.table[name])
        return rows[:, 0] if rows.shape[1] == 1 else rows

    def episodes(self):
        """The rows of each, which must count from 0 without a gap or a repeat."""
        numbers, times = self["episode"], self["time"]
        episodes = [np.flatnonzero(numbers == number) for number in dict.fromkeys(numbers)]
        for rows in episodes:
            assert times[rows].tolist() == list(range(len(rows)))
        return episodes

    def policies(self):
        return sorted(int(path.stem) for path in (self.folder / "policies").glob("*.onnx"))

    def ask(self, version, *leaves):
        """What a stored ONNX policy says."""
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(self.folder / f"policies/{version}.onnx", options)
        inputs = zip(session.get_inputs(), leaves, strict=True)
        feeds = {each.name: leaf.astype(np.float32).reshape(-1, *each.shape[1:]) for each, leaf in inputs}
        outputs = zip(session.get_outputs(), session.run(None, feeds), strict=True)
        return {each.name: rows[:, 0] if rows.shape[1] == 1 else rows for each, rows in outputs}
