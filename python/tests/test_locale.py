"""Text is UTF-8 between Python and the server, whatever Python's locale."""

from harness import Server, python

SCRIPT = r"""
import os, sys, elsewise, toys
from pathlib import Path
from elsewise.stored import read_spec

elsewise.lifetime.EXIT_SECONDS = 60
run, features = "\u8d70\u308b", ["\u89d2\u5ea6", "vitesse \xe0 x", "\u03b8"]
with elsewise.Recorder(env := toys.Counter(), run=run, features=features, runs=sys.argv[1]) as recorder:
    toys.play(recorder, env, 10)
assert elsewise.connect(run).info()["steps"] == 10
[folder] = Path(sys.argv[1]).glob("[!.]*")
assert [each["name"] for each in read_spec(folder)["observation_space"]["features"]] == features
"""


def test_names_and_folders_survive_a_locale_that_is_not_utf8(tmp_path, monkeypatch):
    server = Server(tmp_path / "étude").start()
    try:
        ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
        for name, value in (ascii_only | {"ELSEWISE_HOME": str(server.home)}).items():
            monkeypatch.setenv(name, value)
        process = python(SCRIPT, server.runs)
        errors = process.communicate(timeout=120)[1]
    finally:
        server.kill()
    assert process.returncode == 0, errors
