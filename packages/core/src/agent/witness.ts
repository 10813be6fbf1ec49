// The witness: one frozen policy that can be asked about any observation. It is an ONNX file, a function or a producer.

import type { Outputs } from "@elsewise/client";
import type { Columns, Frame } from "@elsewise/gym";
import type { Memory } from "./memory.ts";

export interface Witness {
  /** The policy version that it stands for, or null for an agent from outside the run. */
  version: number | null;
  ask(observations: Columns, count: number, call?: WitnessCall): Outputs | Promise<Outputs>;
  /** For a recurrent agent. */
  memory?: Memory;
  /** It is not the policy that was recorded, so it need not agree with the recording. */
  otherPolicy?: boolean;
  close?(): Promise<void>;
}

export interface WitnessCall {
  /** Rows × choices, non-zero where an action is legal, if the agent has masks. */
  masks?: Uint8Array;
  /** Rows × `memory.size`: what the agent remembers at each. Without them, each row starts an episode. */
  states?: Float32Array;
  /** Aborts at the deadline. */
  signal?: AbortSignal;
  /** The observations of a row's episode so far, oldest first. They are read only if this is called. */
  episodeOf?(row: number): Promise<Frame[]>;
}
