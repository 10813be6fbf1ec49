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


def test_a_plain_loop_is_asked_with_its_memory(server):
    torch.manual_seed(0)
    env, model, values = gymnasium.make("CartPole-v1"), Remembering(), []
    with elsewise.Recorder(env, model, memory=6, run="looping") as recorder:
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
    with elsewise.connect("looping") as run:
        for step in (7, len(values) - 1):
            answer = run.explain(step=step, goals=elsewise.up("value", 0.01), timeout=240)
            assert answer.before["value"] == pytest.approx(values[step], abs=1e-5)
            assert answer["before_evidence"]["value"] == "agent"
            assert all(isinstance(frame, np.ndarray) for frame in answer.history)


def test_a_memory_needs_a_module():
    with pytest.raises(elsewise.ElsewiseError, match="torch module"):
        elsewise.Recorder(gymnasium.make("CartPole-v1"), witness=lambda observations: {}, memory=6)
