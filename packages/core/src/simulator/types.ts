// What a simulator is asked, and what it answers.

import type { Columns, Frame } from "@elsewise/gym";

/** A flat frame of the action space. */
export type Action = ArrayLike<number>;

/** "From this recorded step, these actions, then the agent." It stops early if the episode ends. */
export interface Rollout {
  /** A step of the run. The simulator first shows that step's observation. */
  from: number;
  /** First puts the simulator in the state that this observation shows. See `Simulator.canSetState`. */
  observation?: Frame;
  /** One for each step. The agent takes its own in place of `null`, and of one that its mask forbids. */
  actions?: readonly (Action | null)[];
  /** The `actions` are continuous, and are added to the agent's own, within their bounds. */
  offsets?: boolean;
  /** Stops once the rewards sum to this. */
  enough?: number;
  /** How many steps the agent then plays. `Infinity` is to the episode's end. The default is 0. */
  agentSteps?: number;
  /** Which observations come back: none (the default), the last, or the first and one after each step. */
  observe?: "none" | "last" | "all";
}

export interface Trajectory {
  /** What was done at each step. */
  actions: Float64Array[];
  /** What the agent preferred at each step. Empty without a player. */
  preferred: Float64Array[];
  rewards: Float64Array;
  /** The sum of the rewards. */
  return: number;
  terminated: boolean;
  truncated: boolean;
  /** `observed` rows, as the agent takes them. `frameAt` reads one. */
  observations: Columns;
  observed: number;
  /** The legal actions of each observed row, if the run has masks. */
  masks?: Uint8Array;
  /** How the state that was set stands. */
  standing?: Standing;
  /** From `Simulator.draw`. */
  images: Image[];
}

/** Recorded states overlap and overreach a little too, so compare these with theirs. */
export interface Standing {
  /** An episode that came to this state would be over. */
  ended: boolean;
  /** How deep bodies are sunk into each other or the floor. */
  overlap: number;
  /** How far a joint or a feature is past its limit. */
  overreach: number;
}

/** The environment's own rendering, `time` steps into a rollout. */
export interface Image {
  time: number;
  width: number;
  height: number;
  /** Three bytes a pixel, row after row. */
  rgb: Uint8Array;
  /** With the option `png`, this holds the pixels and `rgb` is empty. */
  png?: Uint8Array;
}

export interface DrawOptions {
  /** Draws every so many steps, and the last. The default is 1. */
  every?: number;
  /** Wider images are shrunk. The default is 480. */
  width?: number;
  /** How many steps into the rollout the first is drawn. The default is 0. */
  first?: number;
  /** Hundreds of images fit in memory as PNG files. */
  png?: boolean;
}
