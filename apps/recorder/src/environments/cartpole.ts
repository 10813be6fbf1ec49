// CartPole, learned by PPO.

import { trainPpo } from "@elsewise/agents";
import { CartPole } from "@elsewise/env-cartpole";
import type { Environment } from "./environment.ts";

export const cartPole: Environment = {
  create: () => new CartPole(),
  train: trainPpo,
  copies: 16,
  trainingSteps: 100_000,
  pace: 50,
};
