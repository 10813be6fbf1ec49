"""A producer on another host: a network namespace that reaches the server only over a virtual cable."""

import os
import subprocess

import pytest
from harness import Server, python
from toys import check_counter

pytestmark = pytest.mark.skipif(
    not os.environ.get("ELSEWISE_TEST_NAMESPACE"), reason="run by .ci/python, in a namespace"
)

PRODUCER = """
import elsewise, toys
elsewise.lifetime.EXIT_SECONDS = 60
with elsewise.Recorder(env := toys.Counter(), witness=lambda batch: {"value": batch[:, 2]}, run="far") as recorder:
    toys.play(recorder, env, 200)
    recorder.flush()
    print(elsewise.connect().assess([0, 0, 3], timeout=240))
"""


def ip(command, *prefix):
    subprocess.run([*prefix, "ip", *command.split()], check=True)


@pytest.fixture
def far_host():
    """The command that enters it."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["unshare", "--net", "sh", "-c", "echo; read end"], **pipes) as holder:
        holder.stdout.readline()
        enter = ["nsenter", "--net", f"--target={holder.pid}"]
        ip(f"link add name near type veth peer name far netns {holder.pid}")
        for device, address, prefix in (("near", "10.59.0.1", []), ("far", "10.59.0.2", enter)):
            ip(f"address add {address}/30 dev {device}", *prefix)
            ip(f"link set dev {device} up", *prefix)
        yield enter


def test_a_producer_elsewhere_records_and_answers_by_url_and_token(far_host, tmp_path, monkeypatch):
    server = Server(tmp_path / "server", "--host", "0.0.0.0").start()
    try:
        monkeypatch.setenv("ELSEWISE_URL", f"http://10.59.0.1:{server.url.rpartition(':')[2]}")
        monkeypatch.setenv("ELSEWISE_TOKEN", server.token)
        output, errors = python(PRODUCER, prefix=far_host).communicate(timeout=300)
    finally:
        server.kill()
    assert "'value': 3" in output and "'agent'" in output, errors
    assert server.token not in errors
    check_counter(server.stored("far"))
    assert len(server.stored("far")) == 200
