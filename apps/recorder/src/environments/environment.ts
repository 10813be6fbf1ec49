// What `demo` and `record` need to know of an environment.

import type { Game, Trained, TrainingOptions } from "@elsewise/agents";

export interface Environment {
  create(): Game | Promise<Game>;
  /** `trainPpo` or `trainDqn`, with whatever options suit the game. */
  train(envs: Game[], options: TrainingOptions): Promise<Trained>;
  /** How many copies play together in training, and for how many steps in all. */
  copies: number;
  trainingSteps: number;
  /** Steps a second at which a person can follow the game. */
  pace: number;
  /** A reset with a seed takes far longer than one without. */
  slowToSeed?: boolean;
}

export interface Demo extends Environment {
  /** For a newcomer: the game, and how to read its picture. */
  about: string;
}

/** Opens copies of the environment for as long as `use` takes. */
export async function withCopies<T>(
  environment: Environment,
  count: number,
  use: (envs: Game[]) => Promise<T>,
): Promise<T> {
  const envs: Game[] = [];
  try {
    while (envs.length < count) envs.push(await environment.create());
    return await use(envs);
  } finally {
    await Promise.all(envs.map((env) => env.close?.()));
  }
}
