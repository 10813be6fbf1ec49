// StarCraft II as an environment that `demo` and `record` can train an agent on.

import { trainPpo } from "@elsewise/agents";
import { Sc2Env, type Sc2Options } from "@elsewise/env-sc2-bridge";
import { layoutOf } from "@elsewise/gym";
import type { Environment } from "../environments/environment.ts";
import { screenFeatures } from "./features.ts";

export function sc2Environment(options: Sc2Options, standIn: boolean): Environment {
  return {
    create: () => Sc2Env.open(options),
    train(envs, training) {
      const features = screenFeatures(layoutOf(envs[0].observationSpace), standIn);
      return trainPpo(envs, { features, learningRate: 2e-3, discount: 0.95, ...training });
    },
    // Each copy of the real game is a heavy process, and one that is attached takes a single client.
    copies: standIn ? 8 : 1,
    trainingSteps: 30_000,
    pace: 4,
    slowToSeed: !standIn,
  };
}
