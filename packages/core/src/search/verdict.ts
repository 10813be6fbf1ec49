// Whether one observation meets the goals, and who vouches for that.

import type { Evidence } from "@elsewise/client";
import type { Edit } from "../library/edit.ts";
import type { Problem } from "./problem.ts";
import type { Candidate } from "./screen.ts";

export interface Verdict {
  edit: Edit;
  cost: number;
  labels: Float64Array;
  /** Zero or more if it passed. */
  slack: number;
  evidence: Evidence;
  /** The labels less the model's prediction. */
  surprise: Float64Array;
}

/** The witness's last digits change with the size of a batch: by less than this share of a label's magnitude. */
const ROUNDING = 1e-5;
/** This share of the change that the model predicts for the strangest of edits is not believed. */
const STRANGE_SHARE = 0.5;

/**
 * Each label comes from the best source that has it: the witness (`told`), the recording, or the model. The model's
 * word counts only with a margin for its error, which grows with `gap`, the odiff to the nearest recorded frame.
 */
export function verdictOn(
  problem: Problem,
  candidate: Candidate,
  told: Float64Array | undefined,
  gap: number,
): Verdict {
  const { library, target, calibration, scales, before } = problem;
  const { edit, cost, row, labels: predicted, errors, at } = candidate;
  const { width } = library.schema;
  const recorded = row === undefined ? undefined : library.labels(row);
  const sourceOf = (j: number): Evidence =>
    Number.isFinite(told?.[j]) ? "agent" : Number.isFinite(recorded?.[j]) ? "recorded" : "model";
  const [labels, surprise] = [new Float64Array(width), new Float64Array(width)];
  const [low, high] = [new Float64Array(width), new Float64Array(width)];
  for (let j = 0; j < width; j++) {
    const source = sourceOf(j);
    labels[j] =
      (source === "agent" ? told?.[j] : source === "recorded" ? recorded?.[j] : undefined) ?? predicted[at + j];
    surprise[j] = labels[j] - predicted[at + j];
    const rounding = recorded ? 0 : ROUNDING * (Math.abs(labels[j]) + scales[j]);
    const unproven = STRANGE_SHARE * candidate.strangeness * Math.abs(labels[j] - before[j]);
    const margin =
      source === "model" ? calibration.margins[j] * errors[at + j] + calibration.drifts[j] * gap + unproven : rounding;
    low[j] = labels[j] - margin;
    high[j] = labels[j] + margin;
  }
  const sources = target.conditions.map(({ label }) => sourceOf(label.column));
  const evidence = sources.includes("model") ? "model" : sources.includes("recorded") ? "recorded" : "agent";
  return { edit, cost, labels, surprise, evidence, slack: target.slack(low, high, 0) };
}
