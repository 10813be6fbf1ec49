"""Each way of using `torch.compile`, in a plain loop."""

import pytest
import torch
from toys import Counter, play

import elsewise

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.mark.parametrize("way", ["whole", "in place", "part", "method", "class", "witness"])
def test_a_compiled_policy_is_stored_and_is_never_compiled_again(server, way):
    graphs = []
    compiled = torch.compile(backend=lambda graph, _: graphs.append(graph) or graph.forward)
    torch.compiler.reset()

    class Network(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.layer = torch.nn.Linear(3, 1)

        def forward(self, batch):
            return self.layer(batch).tanh()

    def witness(network, batch):
        return {"value": network(batch)}

    network = Network()
    if way == "whole":
        network = compiled(network)
    elif way == "in place":
        network.compile(backend=lambda graph, _: graphs.append(graph) or graph.forward)
    elif way == "part":
        network.layer = compiled(network.layer)
    elif way == "method":
        network.forward = compiled(network.forward)
    elif way == "class":
        Network.forward = compiled(Network.forward)
    else:
        witness = compiled(witness)

    env = Counter()
    with elsewise.Recorder(env, network, witness) as recorder:
        for _ in range(2):
            witness(network, torch.ones(7, 3))
            play(recorder, env, 20)
            recorder.flush()
            network.layer.bias.data += 1
        play(recorder, env, 20)
    assert len(graphs) == 1

    stored = server.stored(recorder.run)
    expected = witness(network, torch.tensor(stored["observation"]))["value"].detach()[:, 0]
    assert len(graphs) == 2, "it is still compiled"
    assert stored["value"][40:] == pytest.approx(expected[40:], abs=1e-5)
    assert stored.ask(stored.policies()[-1], stored["observation"])["value"] == pytest.approx(expected, abs=1e-5)
