"""Each test has a state folder of its own, and fails if the plugin reports trouble that the test did not expect."""

import logging
import os
import re
import shutil

import pytest
from harness import Server

from elsewise import lifetime, stream
from elsewise.agents import watched

# Read by torch, ONNX Runtime and Ray when they load.
os.environ |= {"ORT_DISABLE_TELEMETRY": "1", "OMP_NUM_THREADS": "1", "RAY_USAGE_STATS_ENABLED": "0"}
# Keeps Ray on loopback.
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    for name in ("ELSEWISE_URL", "ELSEWISE_TOKEN", "ELSEWISE_DISABLE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("ELSEWISE_HOME", str(tmp_path / "home"))
    # An installed command would be started by the tests that expect no server.
    folders = [each for each in os.environ["PATH"].split(os.pathsep) if not shutil.which("elsewise", path=each)]
    monkeypatch.setenv("PATH", os.pathsep.join(folders))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def patient(monkeypatch):
    """A busy machine must not turn a test of what is stored into a test of how soon."""
    monkeypatch.setattr(lifetime, "EXIT_SECONDS", 60)


@pytest.fixture
def eager(monkeypatch):
    """Labels and exports at every step, to give any disturbance the most chances to show."""
    monkeypatch.setattr(stream, "FLUSH_SECONDS", 0)
    monkeypatch.setattr(watched.Watched, "due", lambda _: True)


class Notices(logging.Handler):
    def __init__(self):
        super().__init__(logging.DEBUG)
        self.lines, self.causes, self.expected = [], [], ["recording to"]

    def emit(self, record):
        (self.causes if record.exc_info else self.lines).append(self.format(record))

    def matching(self, pattern):
        self.expected.append(pattern)
        return [line for line in self.lines if re.search(pattern, line)]


@pytest.fixture(autouse=True)
def notices(isolated):
    handler, log = Notices(), logging.getLogger("elsewise")
    log.setLevel(logging.DEBUG)
    log.addHandler(handler)
    yield handler
    lifetime.close_all()
    log.removeHandler(handler)
    unexpected = [line for line in handler.lines if not re.search("|".join(handler.expected), line)]
    assert not unexpected, "\n".join([*unexpected, *handler.causes[:2]])


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("server")).start()
    yield server
    server.kill()


@pytest.fixture
def server(shared_server, monkeypatch, patient):
    monkeypatch.setenv("ELSEWISE_HOME", str(shared_server.home))
    return shared_server


@pytest.fixture
def own_server(tmp_path):
    """Not yet started, for a test to start, stall and kill."""
    server = Server(tmp_path)
    yield server
    lifetime.close_all()
    server.kill()
