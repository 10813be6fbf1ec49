"""Files as the frameworks really export them, added to runs that hold what the frameworks really compute."""

import uuid
import warnings

import numpy as np
import onnx
import pytest
import torch
from gymnasium import spaces
from harness import elsewise as command
from stable_baselines3 import DQN, PPO, SAC

import elsewise

ROWS = 400


class Exported(torch.nn.Module):
    """As in Stable-Baselines3's guide."""

    def __init__(self, network, deterministic=True):
        super().__init__()
        self.network, self.deterministic = network, deterministic

    def forward(self, observation):
        return self.network(observation, deterministic=self.deterministic)


def export(module, width):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        example = torch.randn(1, width)
        torch.onnx.export(module.eval(), example, "agent.onnx", opset_version=17, input_names=["input"], dynamo=False)
    return "agent.onnx"


def seasoned(module):
    """A new policy is nearly uniform, and any other would agree with it."""
    torch.manual_seed(0)
    for weights in module.parameters():
        weights.requires_grad_(False).add_(0.15 * torch.randn_like(weights))
    return module


def observations(width):
    return torch.tensor(np.random.default_rng(0).normal(size=(ROWS, width)), dtype=torch.float32)


def imported(server, *options, **columns):
    run = uuid.uuid4().hex
    np.savez("steps.npz", dones=np.arange(ROWS) % 20 == 19, **{name: np.asarray(v) for name, v in columns.items()})
    command("import", "steps.npz", "--out", server.runs / run, *options)
    return run


def mapping_of(server, run, version):
    model = onnx.load(server.runs / run / f"policies/{version}.onnx")
    onnx.checker.check_model(model)
    return next(entry.value for entry in model.metadata_props if entry.key == "elsewise.mapping")


def test_ppo_from_the_guide_confirms_answers_with_its_weights_in_a_second_file(server, tmp_path, monkeypatch):
    policy, seen = seasoned(PPO("MlpPolicy", "Acrobot-v1", device="cpu").policy), observations(6)
    logits = policy.get_distribution(seen).distribution.logits
    run = imported(server, obs=seen, logits=logits, value=policy.predict_values(seen))

    with pytest.raises(elsewise.ElsewiseError, match="is random"):
        elsewise.add_witness(run, export(Exported(policy, deterministic=False), 6))
    (tmp_path / "saved").mkdir()
    model = onnx.load(export(Exported(policy), 6))
    onnx.save(model, "saved/policy.onnx", save_as_external_data=True, location="policy.onnx.data")
    version = elsewise.add_witness(run, "saved/policy.onnx")
    (tmp_path / "saved/policy.onnx.data").unlink()
    with pytest.raises(elsewise.ElsewiseError, match=r"cannot read the weights of .*policy\.onnx\.data"):
        elsewise.add_witness(run, "saved/policy.onnx")
    assert server.stored(run).policies() == [version]

    with elsewise.connect(run) as asked:
        answer = asked.explain(step=5, goals=[{"outcome": "action", "direction": "change"}])
    action, value, _ = policy(torch.tensor(np.array([answer.observation]), dtype=torch.float32), deterministic=True)
    assert answer.evidence == "agent"
    assert answer.after["action"] == action.item() != logits[5].argmax()
    assert answer.after["value"] == pytest.approx(value.item(), abs=1e-4)


def test_a_model_that_lacks_its_normalisation_is_refused_unless_it_is_another_policy(server):
    model = DQN("MlpPolicy", "Acrobot-v1", buffer_size=1, device="cpu")
    seen = observations(6)
    run = imported(server, obs=3 * seen + 2, q=seasoned(model.policy).q_net(seen))
    for agent in (model, export(Exported(model.policy), 6)):
        with pytest.raises(elsewise.ElsewiseError, match=r"disagrees with the recording.*other_policy=True"):
            elsewise.add_witness(run, agent)
    assert server.stored(run).policies() == []
    assert (
        server.stored(run)
        .folder.joinpath(f"policies/{elsewise.add_witness(run, model, other_policy=True)}.onnx")
        .exists()
    )


def test_sac_from_the_guide_is_scaled_to_the_bounds(server):
    actor, seen = seasoned(SAC("MlpPolicy", "Pendulum-v1", buffer_size=1, device="cpu").actor), observations(3)
    run = imported(server, "--action-range", "-2,2", obs=seen, actions=2 * actor(seen, deterministic=True))
    assert '"by":"unit"' in mapping_of(server, run, elsewise.add_witness(run, export(Exported(actor), 3)))


def test_rllib_joins_the_mean_and_the_deviation_beside_a_dummy_state(server):
    from ray.rllib.algorithms.ppo import PPOConfig, PPOTorchPolicy

    config = PPOConfig().api_stack(enable_rl_module_and_learner=False, enable_env_runner_and_connector_v2=False)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        policy = PPOTorchPolicy(spaces.Box(-9, 9, (4,)), spaces.Box(-2, 2, (2,)), config.to_dict())
        seen = observations(4)
        mean, log_std = seasoned(policy.model)({"obs": seen}, [], None)[0].chunk(2, 1)
        policy.export_model("exported", onnx=17)
    run = imported(server, "--action-range", "-2,2", obs=seen, mean=2 * mean.clip(-1, 1), std=2 * log_std.exp())
    mapping = mapping_of(server, run, elsewise.add_witness(run, "exported/model.onnx"))
    assert '"log_std":{"tensors":["output"],"columns":[2,4]}' in mapping
    assert '"by":"unit"' in mapping
    told = elsewise.add_witness(run, "exported/model.onnx", other_policy=True, map={"output": "clip_mean+log_std"})
    assert '"by":"clip"' in mapping_of(server, run, told)


def test_a_clients_mask_goes_with_each_counterfactual(server):
    def legal(observation):
        return [True, bool(observation[0] > observation[1])]

    network, seen = torch.nn.Linear(2, 2).requires_grad_(False), observations(2)
    network.weight.zero_()
    network.bias.copy_(torch.tensor([0.0, 1.0]))
    run = imported(server, obs=seen, logits=network(seen), mask=[legal(row) for row in seen])
    elsewise.add_witness(run, export(network, 2))
    with elsewise.connect(run, mask=legal) as asked:
        answer = asked.explain(step=0, goals=[{"outcome": "action", "direction": "change"}], freeze=["feature 0"])
    assert answer.evidence == "agent"
    assert answer.after["action"] == legal(answer.observation)[1] != legal(seen[0])[1]
