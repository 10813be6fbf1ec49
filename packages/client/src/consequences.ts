// What the agent really goes on to get, from a counterfactual and from the actual moment.

import type { Observation } from "@elsewise/gym";

/** What a simulator adds to a counterfactual. */
export interface Simulated {
  /** The simulator, brought to that recorded step and given these actions, shows the observation. */
  path?: { from: number; actions: Observation[] };
  /** Present when the query asked for them. */
  consequences?: Consequences;
}

/** One playthrough by the agent's preferred actions, to the episode's end. */
export interface Future {
  return: number;
  /** Present if the run has a discount factor. This is what a critic predicts. */
  discounted?: number;
  steps: number;
}

export interface Consequences {
  /** Absent when the query gave an observation. */
  before?: Future;
  /** Absent when the simulator cannot stand in the counterfactual. `text` then says why. */
  after?: Future;
  /** Whether the return moved as the agent's value did. Absent when the value hardly moved. */
  critic?: "right" | "wrong";
  /** For a counterfactual that is a recorded frame: the step from which `after` was played. */
  recorded_at?: number;
  text: string;
}
