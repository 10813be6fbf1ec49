// A batch of steps as columns: what producers send, runs store and the trainer reads.

import type { Columns, NumericArray, Space } from "@elsewise/gym";

/** The agent's raw outputs. Each array holds its rows one after another. */
export interface Outputs {
  value?: NumericArray;
  logits?: NumericArray;
  probs?: NumericArray;
  /** One for each discrete action or, with `mean`, for each of a fixed set of probe actions. */
  q?: NumericArray;
  mean?: NumericArray;
  std?: NumericArray;
  /** Non-zero where an action is legal. */
  mask?: NumericArray;
  /** A distributional critic: the probabilities of the chosen action's return over ordered, evenly spaced atoms. */
  atoms?: NumericArray;
  /** The deviation of the return, from a critic that predicts one. */
  value_std?: NumericArray;
  /** The value by each critic of an ensemble. */
  ensemble?: NumericArray;
  /** From a witness that gives only its choice for each factor of a discrete action. It is never sent or stored. */
  action?: NumericArray;
}

export const OUTPUT_NAMES = [
  "value",
  "logits",
  "probs",
  "q",
  "mean",
  "std",
  "mask",
  "atoms",
  "value_std",
  "ensemble",
] as const;

export interface Steps {
  count: number;
  /** What the agent acted on. */
  observations: Columns;
  /** Each action as a flat frame of the action space. */
  actions?: Float64Array;
  rewards?: Float64Array;
  terminations: Uint8Array;
  truncations: Uint8Array;
  /** Producers number their own episodes; the run gives them numbers that are unique within it. */
  episodes: Uint32Array;
  /** The position of each step in its episode. */
  times: Uint32Array;
  /** The version of the policy that gave each row's outputs. It never falls for one producer. */
  policies: Uint32Array;
  /** The seed that each row's episode was reset with, or NaN. One row of an episode is enough. */
  seeds?: Float64Array;
  /** For the first row of an episode whose seed is not known: what else starts it again, as JSON. */
  starts?: (string | null)[];
  /** In a team's run, each row's place among the team's moves, as JSON: `[game, turn, agent]`. */
  turns?: (string | null)[];
  outputs: Outputs;
  /** The user's own outcomes, by name. NaN where a row has none. */
  custom: Record<string, Float64Array>;
  captions?: (string | null)[];
  /** The last observation of each episode that ends in this batch, and the row that led to it. */
  finals?: { rows: Uint32Array; observations: Columns };
}

/** One of the user's own outcomes. A column that is not declared is numeric. */
export interface CustomOutcome {
  name: string;
  categorical?: boolean;
  /** Names of categories, by id. */
  labels?: Record<string, string>;
}

/** What a run is about. It does not change once the run exists. */
export interface RunSpec {
  env_id?: string;
  observation_space: Space;
  action_space?: Space;
  outcomes?: CustomOutcome[];
  /** The discount factor that the agent's values assume. */
  gamma?: number;
  /** Why one observation does not determine the agent's outputs, if it does not. */
  policy_kind?: "recurrent" | "multi-agent";
  /** The name that this run shares with those of the other agents in its environment. */
  team?: string;
}

/** One frozen policy, as a function from a batch of observations to the agent's raw outputs. */
export type Policy = (observations: Columns, count: number) => Outputs | Promise<Outputs>;

/** The same for a recurrent policy, whose state starts each episode as zeros. */
export interface Memory {
  /** How many numbers a state has. */
  size: number;
  /** What the agent makes of each row in its own state, and its states afterwards. Both are rows × size. */
  step(observations: Columns, count: number, states: Float32Array, masks?: Uint8Array): Stepped | Promise<Stepped>;
}

export interface Stepped {
  outputs: Outputs;
  states: Float32Array;
}
