// A proposal on its way through a round: admitted as a candidate, screened by the model, and given a verdict.

import type { Evidence } from "@elsewise/client";
import type { Edit } from "../library/edit.ts";
import type { Path } from "../simulator/path.ts";

/** Where an observation has really occurred. */
export interface Occurrence {
  /** Its row in the library. */
  row?: number;
  /** How a simulator comes to show it. */
  path?: Path;
}

export interface Candidate {
  edit: Edit;
  /** odiff, and a little more for each further change. */
  cost: number;
  proposer: string;
  real: Occurrence | undefined;
  parent: Verdict | undefined;
  /** That it meets the goals. */
  chance: number | undefined;
}

export interface Screened extends Candidate {
  /** The model's outcomes and their expected errors start at `at` in these. */
  y: Float64Array;
  errors: Float64Array;
  at: number;
  slack: number;
  chance: number;
  /** Whether the world allows it, and whether it has reviewed it. Found only where needed. */
  possible: boolean | undefined;
  reviewed: boolean;
  /** From 0, when it could be a recorded frame, to 1, when it is plainly unlike any. Found only where needed. */
  strangeness: number;
}

export interface Verdict extends Omit<Candidate, "parent" | "chance"> {
  y: Float64Array;
  /** Zero or more if it meets the goals. */
  slack: number;
  /** The weakest of the goals' sources. */
  evidence: Evidence;
  /** For each outcome: who gave it, and how far off it may be. */
  sources: Evidence[];
  margins: Float64Array;
  /** The outcomes less the model's prediction. */
  surprise: Float64Array;
}
