"""Agents with memory: what is stored must, run over an episode from zeros, give what the agent itself gives."""

import gymnasium
import numpy as np
import pytest
import torch
from sb3_contrib import RecurrentPPO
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


def shown(seed, actions):
    env = gymnasium.make("CartPole-v1")
    return np.array([env.reset(seed=seed)[0], *(env.step(int(action))[0] for action in actions)])


def along(model, observations):
    """The value and the preferred action at each step of an episode."""
    state, rows = torch.zeros(1, 6), []
    with torch.no_grad():
        for observation in observations:
            outputs = model(torch.from_numpy(observation)[None], state)
            state = outputs["state"]
            rows.append((float(outputs["value"]), int(outputs["logits"].argmax())))
    return tuple(map(np.array, zip(*rows, strict=True)))


def test_a_rewind_and_a_rescue_hold_for_the_model_itself(server):
    torch.manual_seed(0)
    model = Remembering()
    with elsewise.inspect(model, "CartPole-v1", memory=6, episodes=6, browser=False) as run:
        stored = server.stored(run.name)
        rewind = run.explain(step=7, goals=elsewise.down("value", 0.01), method="rewind", timeout=240)
        rescue = run.rescue(episode=0, by=3)

    def following(path):
        step = path["from"]
        before = stored["action"][step - stored["time"][step] : step]
        return shown(int(stored["episode"][step]), [*before, *path["actions"]])

    values, _ = along(model, following(rewind["path"]))
    assert rewind.after["value"] == pytest.approx(values[-1], abs=1e-5)
    assert values[-1] <= stored["value"][7] - 0.01

    start = rescue["path"]["from"]
    _, preferred = along(model, following(rescue["path"])[:-1])
    overruled = start + np.flatnonzero(preferred[start:] != rescue["path"]["actions"])
    assert overruled.tolist() == [each["time"] for each in rescue["overruled"]]
    assert len(preferred) == rescue.after["return"] >= rescue.before["return"] + 3


def test_recurrent_ppo_is_watched_through_its_environment_or_added_later(server):
    model = RecurrentPPO("MlpLstmPolicy", "CartPole-v1", seed=0, device="cpu", policy_kwargs={"lstm_hidden_size": 4})
    for name, given in (("watched", model), ("added", None)):
        env = elsewise.watch(gymnasium.make("CartPole-v1"), given, recurrent=given is None, run=name)
        seen = [env.reset(seed=0)[0], *(env.step(time % 2)[0] for time in range(12))]
        env.close()
        if given is None:
            elsewise.add_witness(name, model, other_policy=True)
        memory = (torch.zeros(1, 1, 4),) * 2
        with torch.no_grad():
            values = model.policy.predict_values(torch.tensor(np.array(seen[:10])), memory, torch.zeros(10))
        with elsewise.connect(name) as run:
            answer = run.explain(step=9, goals=elsewise.up("value", 0.001), timeout=240)
        assert answer.before["value"] == pytest.approx(float(values[-1]), abs=1e-5)
