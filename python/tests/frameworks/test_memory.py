"""Agents with memory: what is stored must, run over an episode from zeros, give what the agent itself gives."""

import gymnasium
import numpy as np
import pytest
import torch
from torch import nn

import elsewise


class Remembering(nn.Module):
    def __init__(self):
        super().__init__()
        self.cell, self.head = nn.GRUCell(4, 6), nn.Linear(6, 3)

    def forward(self, observations, state):
        state = self.cell(observations, state)
        outputs = self.head(state)
        return {"value": outputs[:, 0], "logits": outputs[:, 1:], "state": state}


class Unexportable(Remembering):
    def forward(self, observations, state):
        if torch.onnx.is_in_onnx_export():
            raise NotImplementedError("no export")
        return super().forward(observations, state)


def in_numpy(weights, observations, state):
    """What a GRUCell computes."""
    seen = np.split(observations @ weights["cell.weight_ih"].T + weights["cell.bias_ih"], 3, 1)
    kept = np.split(state @ weights["cell.weight_hh"].T + weights["cell.bias_hh"], 3, 1)
    reset, update = (1 / (1 + np.exp(-seen[gate] - kept[gate])) for gate in (0, 1))
    state = (1 - update) * np.tanh(seen[2] + reset * kept[2]) + update * state
    outputs = state @ weights["head.weight"].T + weights["head.bias"]
    return {"value": outputs[:, 0], "logits": outputs[:, 1:], "state": state}


@pytest.mark.parametrize("kind", ["exported", "unexportable", "function"])
def test_a_plain_loop_is_asked_with_its_memory(server, notices, kind):
    torch.manual_seed(0)
    env, model, values = gymnasium.make("CartPole-v1"), (Unexportable if kind == "unexportable" else Remembering)(), []
    weights = {name: tensor.numpy() for name, tensor in model.state_dict().items()}
    agent = (weights, in_numpy) if kind == "function" else (model,)
    with elsewise.Recorder(env, *agent, memory=6, run=kind) as recorder:
        for episode in range(8):
            observation, state, ended = env.reset(seed=episode)[0], torch.zeros(1, 6), False
            recorder.reset(observation)
            while not ended:
                with torch.no_grad():
                    outputs = model(torch.from_numpy(observation)[None], state)
                state, action = outputs["state"], len(values) % 2
                values.append(float(outputs["value"]))
                observation, reward, terminated, truncated, _ = env.step(action)
                recorder.step(action, observation, reward, terminated, truncated)
                ended = terminated or truncated
            recorder.flush()
        with elsewise.connect(kind) as run:
            for step in (7, len(values) - 1):
                answer = run.explain(step=step, goals=elsewise.up("value", 0.01), timeout=240)
                assert answer.before["value"] == pytest.approx(values[step], abs=1e-5)
                assert answer["before_evidence"]["value"] == "agent"
                assert all(isinstance(frame, np.ndarray) for frame in answer.history)
    if kind != "exported":
        # It is gone as a witness, so its steps were labelled as they were recorded.
        assert server.stored(kind)["value"].ravel()[:8] == pytest.approx(values[:8], abs=1e-5)
    if kind == "unexportable":
        assert len(notices.matching("a witness only until exit")) == 1
