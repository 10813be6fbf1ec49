"""What every framework's tests need to show that training is left alone."""

import random
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from functools import partial

import numpy as np
import torch
from harness import until

import elsewise
from elsewise import lifetime

close = partial(np.testing.assert_allclose, rtol=1e-4, atol=1e-4)


def fingerprint(module):
    """The weights, and where the global generators stand."""
    weights = {
        name: tensor.numpy().tobytes() for name, tensor in module.state_dict().items() if torch.is_tensor(tensor)
    }
    return weights, torch.rand(1).item(), np.random.rand(), random.random()


def seed():
    for generator in (random.seed, np.random.seed, torch.manual_seed):
        generator(1)


def check_outputs(found, expected):
    for name, values in expected.items():
        got = torch.tensor(found["logits"]).softmax(1).numpy() if name == "probs" else found[name]
        close(got, np.asarray(values).reshape(got.shape), err_msg=name)


def joined(batches):
    return {name: np.concatenate([each[name] for each in batches]) for name in batches[0]}


class Interrogation(threading.Thread):
    """Asks the run's witness about an observation, again and again, and counts the agent's own answers."""

    def __init__(self, run, observation):
        super().__init__(daemon=True)
        self.run_name, self.observation, self.answered, self.over = run, observation, 0, False

    def run(self):
        with elsewise.connect(self.run_name) as run:
            while not self.over:
                self.answered += run.assess(self.observation, timeout=240)["evidence"] == "agent"
                time.sleep(0.005)

    def await_answer(self):
        answered = self.answered
        if not self.ident:
            self.start()
        until(lambda: self.answered > answered, 240)

    def stop(self):
        self.over = True
        self.join()


@contextmanager
def rough_weather(server, notices, run, leave=lifetime.close_all, producers=1):
    """The server is absent, and then, one call at a time, comes, stalls, dies, returns and stalls for good.

    Leaving must take under five seconds. The spools are then delivered, so that the run can be checked.
    """

    def come():
        server.start()
        until(lambda: server.info(run).get("producers", 0) >= producers)

    stall = partial(server.signal, signal.SIGSTOP)
    faults = [come, stall, server.kill, come, stall]
    yield lambda: faults and faults.pop(0)()
    assert not faults
    start = time.monotonic()
    leave()
    assert time.monotonic() - start < 5
    server.kill()
    server.start()
    subprocess.run([sys.executable, "-m", "elsewise", *server.home.glob("spool/*")], check=True)
    assert notices.matching("no server is running|lost the server|connected to|did not get everything")
