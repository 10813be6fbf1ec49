// One copy of an environment, in this process or another. A simulator is one or more of them.

import type { Columns, Frame, Layout, Space } from "@elsewise/gym";
import type { Witness } from "../agent/witness.ts";
import type { Episode, Start } from "./episodes.ts";
import type { Override } from "./override.ts";
import type { Playing } from "./player.ts";
import type { DrawOptions, Image, Standing } from "./types.ts";

/** Opens copies of one environment. */
export interface SimulatorSource {
  /** For messages. */
  name: string;
  open(options: OpenOptions): Promise<Copy>;
  /** For the other agents of a team: the policy that a run's producer answers for just now. */
  offered?: (run: string) => Witness | undefined;
}

export interface OpenOptions {
  /** The run's observations. */
  layout: Layout;
  /** Whether this copy is for drawing. */
  draws: boolean;
  /** The run's actions. */
  actionSpace?: Space;
  /** In a team's run: an agent that has the run's spaces, and whose rewards count, if not those of the one that plays. */
  agent?: string;
  scored?: string;
}

export interface Copy {
  /** The shape of each leaf of its observations. */
  shapes: number[][];
  actionSpace: Space;
  canSetState: boolean;
  canDraw: boolean;
  /** How it has been going back to a step. */
  restore: "replay" | "state" | "fork";
  /** Whether it crashed, hung or was closed. */
  isGone: boolean;
  /** Whether it can run this agent itself. */
  load?(onnx: Uint8Array): Promise<boolean>;
  /** One batch at a time. */
  play(episode: Episode & { start: Start }, jobs: Job[], signal?: AbortSignal): Promise<Played[]>;
  close(): Promise<void>;
}

/** A rollout, as a copy takes it. */
export interface Job {
  time: number;
  observation?: Frame;
  /** Flat actions, one after another. NaN leaves a step to the agent, as are all after them. */
  actions: Float64Array;
  offsets?: boolean;
  enough?: number;
  /** The most steps in all. */
  steps: number;
  observe: "none" | "last" | "all";
  draw?: Required<DrawOptions>;
  /** Goes back by seed and replay alone. */
  plain: boolean;
  /** A function to ask, or a file that `load` took. */
  agent?: Playing | Uint8Array;
  /** Only with a file. */
  override?: Override;
}

export interface Played {
  actions: Float64Array;
  preferred: Float64Array;
  rewards: Float64Array;
  terminated: boolean;
  truncated: boolean;
  observations: Columns;
  masks?: Uint8Array;
  standing?: Standing;
  images: Image[];
}
