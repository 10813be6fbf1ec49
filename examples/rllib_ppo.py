"""RLlib: PPO on CartPole. Two EnvRunners stream into one run."""

from ray.rllib.algorithms.ppo import PPOConfig

import elsewise
from elsewise.rllib import ElsewiseCallback

config = (
    PPOConfig()
    .environment("CartPole-v1")
    .env_runners(num_env_runners=2, num_cpus_per_env_runner=0.5)
    .training(train_batch_size_per_learner=1000, num_epochs=4, lr=3e-4)
    .debugging(seed=0)
    .callbacks(ElsewiseCallback)
)
algorithm = config.build_algo()
for _ in range(3):
    print("mean return", algorithm.train()["env_runners"]["episode_return_mean"])

with elsewise.connect() as run:
    print(run.explain(step=2500, goals=[elsewise.change("action")]))
