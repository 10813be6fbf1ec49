// Canniballs, learned by DQN.

import { trainDqn } from "@elsewise/agents";
import { Canniballs, type CanniballsOptions } from "@elsewise/env-canniballs";
import type { Environment } from "./environment.ts";

export function canniballs(options: CanniballsOptions = {}): Environment {
  return { create: () => new Canniballs(options), train: trainDqn, copies: 16, trainingSteps: 100_000, pace: 8 };
}
