// The seam of an audit: an examiner is given the run, the agent and perhaps a simulator, and returns findings.

import type { Finding, RunSpec } from "@elsewise/client";
import type { Layout } from "@elsewise/gym";
import type { Witness } from "../agent/witness.ts";
import type { RunReader } from "../run/reader.ts";
import type { Simulator } from "../simulator/simulator.ts";
import type { Recording } from "./recording.ts";

export interface Examiner {
  /** Shown with the progress: "where it loses return". */
  title: string;
  /** Its part of an audit's time, beside the others'. The default is 1. */
  weight?: number;
  /** Only what the evidence bears out. */
  examine(examination: Examination): Promise<Finding[]>;
}

/** All that an examiner is given. It closes none of it. */
export interface Examination {
  reader: RunReader;
  /** The reader's, with the adapter's names. */
  spec: RunSpec;
  layout: Layout;
  /** The episodes to examine. */
  recording: Recording;
  /** Absent if the user named no agent and the run keeps none. */
  witness?: Witness;
  simulator?: Simulator;
  seed: number;
  signal?: AbortSignal;
  /** How far this examiner has got, from 0 to 1. */
  progress(share: number): void;
  /** Says in a sentence what could not be examined, and why. */
  note(text: string): void;
}

/** An examiner of two policies. */
export interface Comparer extends Omit<Examiner, "examine"> {
  examine(comparison: Comparison): Promise<Finding[]>;
}

export interface Comparison extends Examination {
  witness: Witness;
  against: Witness;
  /** What sentences call the two: "new.onnx", "policy 3". */
  names: [witness: string, against: string];
}
