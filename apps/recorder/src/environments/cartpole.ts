// CartPole, learned by PPO.

import { trainPpo } from "@elsewise/agents";
import { CartPole } from "@elsewise/env-cartpole";
import type { Demo } from "./environment.ts";

export const cartPole: Demo = {
  about: "CartPole: PPO learns to balance a pole by pushing its cart, and earns 1 a step, up to 500.",
  create: () => new CartPole(),
  train: trainPpo,
  copies: 16,
  trainingSteps: 100_000,
  pace: 50,
};
