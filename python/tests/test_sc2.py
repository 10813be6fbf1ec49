"""The sender alone. With a real bot and the real proxy, it is tested by .ci/sc2."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from elsewise.sc2 import ProxyOutputs


@pytest.fixture
def proxy():
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_POST(self):
            server.bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(400 if server.refusal else 204)
            self.send_header("Content-Length", str(len(server.refusal)))
            self.end_headers()
            self.wfile.write(server.refusal)
            # Without saying so, as happens to an idle connection.
            self.close_connection = True

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.bodies, server.refusal = [], b""
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_outputs_arrive_as_json_even_after_a_closed_connection(proxy):
    outputs = ProxyOutputs(proxy.server_port)
    assert outputs.send(np.array([8], np.int32), value=np.float32(0.5), logits=[[1, -np.inf, np.nan]], q=None)
    outputs.policy = 2
    assert outputs.send(16, episode=1, mask=[True, False])
    outputs.close()
    assert proxy.bodies == [
        {"game_loop": 8, "policy": 0, "outputs": {"value": [0.5], "logits": [1, "-Infinity", "NaN"]}},
        {"game_loop": 16, "policy": 2, "episode": 1, "outputs": {"mask": [1, 0]}},
    ]


def test_trouble_is_said_once_and_never_raised(proxy, notices):
    outputs = ProxyOutputs(proxy.server_port)
    proxy.refusal = b"no such frame"
    assert [outputs.send(8, value=1), outputs.send(8, value=1), outputs.send(8, value="high")] == [False] * 3
    outputs.close()
    assert len(notices.matching("no such frame")) == len(notices.matching("array of numbers")) == 1
