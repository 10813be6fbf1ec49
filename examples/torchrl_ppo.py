"""TorchRL: PPO on CartPole. `watch` passes the collector's batches through unchanged."""

import torch
from tensordict.nn import TensorDictModule
from torchrl.collectors import Collector
from torchrl.envs import GymEnv
from torchrl.modules import MLP, OneHotCategorical, ProbabilisticActor, ValueOperator
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

import elsewise
from elsewise.torchrl import watch

torch.manual_seed(0)
env = GymEnv("CartPole-v1")
env.set_seed(0)
logits = TensorDictModule(MLP(4, 2, num_cells=[64, 64]), ["observation"], ["logits"])
actor = ProbabilisticActor(logits, ["logits"], distribution_class=OneHotCategorical, return_log_prob=True)
critic = ValueOperator(MLP(4, 1, num_cells=[64, 64]), ["observation"])
advantage, loss = GAE(gamma=0.99, lmbda=0.95, value_network=critic), ClipPPOLoss(actor, critic)
optimiser = torch.optim.Adam(loss.parameters(), 3e-3)

for batch in watch(Collector(env, actor, frames_per_batch=500, total_frames=3000), critic):
    with torch.no_grad():
        advantage(batch)
    for _ in range(10):
        losses = loss(batch)
        optimiser.zero_grad()
        (losses["loss_objective"] + losses["loss_critic"]).backward()
        optimiser.step()

with elsewise.connect() as run:
    print(run.explain(step=2500, goals=[elsewise.change("action")]))
