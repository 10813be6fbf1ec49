"""Run by .ci/wheel against a fresh installation that has no extras, and no Node on PATH."""

import json
import os
import re
import shutil
import signal
from importlib.resources import files
from pathlib import Path
from types import SimpleNamespace
from urllib.request import ProxyHandler, build_opener

import elsewise

assert "site-packages" in elsewise.__file__
assert files("elsewise").joinpath("py.typed").is_file()
assert not shutil.which("node")

choice = {"type": "Discrete", "n": 2}
recorder = elsewise.Recorder(SimpleNamespace(observation_space=choice, action_space=choice))
recorder.reset(0)
recorder.step(1, 1, 1.0, True, False, value=0.5)
recorder.flush()
try:
    with elsewise.connect() as run:
        assert [episode["return"] for episode in run.episodes()] == [1]
        url, fetch = run.server.address.url, build_opener(ProxyHandler({})).open
    script = re.search(r'<script[^>]* src="\.?([^"]+)"', fetch(url).read().decode())[1]
    assert "javascript" in fetch(url + script).headers["content-type"]
    recorder.close()
finally:
    for server in Path(os.environ["ELSEWISE_HOME"]).glob("servers/*.json"):
        os.kill(json.loads(server.read_text())["pid"], signal.SIGTERM)
