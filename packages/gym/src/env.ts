// Gymnasium's environment interface.

import type { Observation } from "./observation.ts";
import type { Space } from "./space.ts";

export interface Reset<O> {
  observation: O;
  info?: Record<string, unknown>;
}

export interface Transition<O> extends Reset<O> {
  reward: number;
  terminated: boolean;
  truncated: boolean;
}

/** Methods may return promises, for games that run in another process. Callers await them. */
export interface Env<O extends Observation = Observation, A extends Observation = number> {
  /** Such as "CartPole-v1". It picks the scene. */
  readonly id: string;
  readonly observationSpace: Space;
  readonly actionSpace: Space;
  reset(options?: { seed?: number }): Reset<O> | Promise<Reset<O>>;
  step(action: A): Transition<O> | Promise<Transition<O>>;
  close?(): void | Promise<void>;
}
