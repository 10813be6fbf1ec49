"""A loop of your own, in the style of CleanRL: one-step actor-critic on eight CartPoles."""

import gymnasium as gym
import torch
from torch import nn

import elsewise


def outputs_of(agent, observations):
    """The witness: what the agent makes of a batch of observations."""
    return {"value": agent["critic"](observations)[:, 0], "logits": agent["actor"](observations)}


def network(outputs):
    return nn.Sequential(nn.Linear(4, 64), nn.Tanh(), nn.Linear(64, outputs))


torch.manual_seed(0)
agent = nn.ModuleDict({"actor": network(2), "critic": network(1)})
optimiser = torch.optim.Adam(agent.parameters(), 2e-3)
envs = gym.make_vec("CartPole-v1", 8, "sync", vector_kwargs={"autoreset_mode": "SameStep"})
envs = elsewise.watch(envs, agent, outputs_of)

observations, _ = envs.reset(seed=0)
for _ in range(1500):
    outputs = outputs_of(agent, torch.tensor(observations))
    policy = torch.distributions.Categorical(logits=outputs["logits"])
    actions = policy.sample()
    observations, rewards, terminated, truncated, _ = envs.step(actions.numpy())
    with torch.no_grad():
        ahead = outputs_of(agent, torch.tensor(observations))["value"] * torch.tensor(~(terminated | truncated))
    error = torch.tensor(rewards) + 0.9 * ahead - outputs["value"]
    advantage = (error - error.mean()).detach()
    optimiser.zero_grad()
    (error**2 - advantage * policy.log_prob(actions) - 0.01 * policy.entropy()).mean().backward()
    optimiser.step()
envs.close()

with elsewise.connect() as run:
    print(run.explain(step=11_000, goals=[elsewise.change("action")]))
