// What comes back for a query.

import type { Observation } from "@elsewise/gym";
import type { Change } from "./change.ts";
import type { Simulated } from "./consequences.ts";
import type { MethodName } from "./query.ts";

/**
 * Who vouches for a counterfactual: the agent evaluated exactly this observation,
 * it is a real frame with recorded outputs, or only the model predicts its outcomes.
 */
export type Evidence = "agent" | "recorded" | "model";

/** By name. A categorical outcome holds its class id. */
export type OutcomeValues = Record<string, number>;

export interface Counterfactual extends Simulated {
  /** In the user's own units and shape. */
  observation: Observation;
  /** For an agent with memory: observations that replace those just before the step, oldest first. */
  history?: Observation[];
  /** The first of them: how many steps before the step it is, what was really seen there, and what changed. */
  earlier?: { steps: number; actual: Observation; changes: Change[] };
  evidence: Evidence;
  /** The proposer that it came from, before it was repaired and shrunk. */
  proposer: string;
  text: string;
  changes: Change[];
  after: OutcomeValues;
  /** Who gave each outcome. `evidence` is the weakest among those of the goals. */
  after_evidence: Record<string, Evidence>;
  measures: {
    /** The distance from the query, summed over the observation and its `history`. */
    odiff: number;
    /** How surprising this observation would be in a new episode, in nats. */
    anomaly: number;
    /** How far the model's picture of this observation moves in one more round trip. Absent without a model. */
    round_trip?: number;
    /** How many elements differ from the query, summed in the same way. */
    changed: number;
  };
}

/** The policy that took a step, which may be another than the one that answers about it. */
export interface ActedBy {
  policy: number;
  /** A sentence, present if the policy that answers would have acted otherwise. */
  note?: string;
}

export interface Provenance {
  /** Absent when the query gave an observation. */
  step?: number;
  before: OutcomeValues;
  before_evidence: Record<string, Evidence>;
  method: MethodName;
  raw: boolean;
  seed: number;
  /** Zero if the run had no model yet. */
  model_version: number;
  /** The policy that `before` and `after` describe. `null` for an agent from outside the run. */
  policy_version: number | null;
  /** Present when the query gave a step. */
  acted?: ActedBy;
  /** For an agent with memory: how many earlier steps it needs to judge the step as it does, or more than that. */
  reach?: { steps: number; or_more?: true };
  /** How many observations the witness was asked about. */
  witness_calls: number;
  /** The deadline cut the search short, so more time might give another answer. */
  timed_out?: true;
}

export interface Found extends Provenance, Counterfactual {
  found: true;
  /** Further counterfactuals, when `count` asked for them. */
  alternatives?: Counterfactual[];
}

export interface NotFound extends Provenance {
  found: false;
  reason: string;
  /** The reason again, so that every answer has a sentence. */
  text: string;
}

export type Answer = Found | NotFound;

/** The outcomes that only the model predicts, in an answer whose goals have better evidence than that. */
export function guessedIn({
  evidence,
  after_evidence: sources = {},
}: Partial<Pick<Counterfactual, "evidence" | "after_evidence">>): string[] {
  return evidence === "model" ? [] : Object.keys(sources).filter((name) => sources[name] === "model");
}

/** How far back an agent's memory matters, in words. */
export function reachText({ steps, or_more: orMore }: NonNullable<Provenance["reach"]>): string {
  if (steps === 0) return "needs no earlier step";
  return `reaches back ${orMore ? "more than " : ""}${steps} ${steps === 1 ? "step" : "steps"}`;
}
