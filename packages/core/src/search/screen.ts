// The model's first look at candidates: what it expects of each, and so its chance of meeting the goals.

import { framesOf } from "../library/edit.ts";
import type { Candidate, Screened } from "./candidate.ts";
import type { Problem } from "./problem.ts";
import type { Settings } from "./settings.ts";

/** The chance of every edit when screening is off. */
const BLIND_CHANCE = 0.4;
/** Up to this size of observation, a policy that the model cannot speak for screens its own candidates. */
const SMALL_OBSERVATION = 4096;
/** What is left of the model's error in an outcome that the agent gave. It keeps near misses in the running. */
const TOLD_ERROR = 0.01;

/** Whether the screening is the agent's own, and so can be believed. */
export function isSelfScreened({ model, library }: Problem): boolean {
  return model.relabelled !== undefined && library.layout.size <= SMALL_OBSERVATION;
}

/** `distrust` is how many times its expected error the model has really been off. */
export async function screen(
  problem: Problem,
  settings: Settings,
  candidates: Candidate[],
  distrust: number,
): Promise<Screened[]> {
  if (candidates.length === 0) return [];
  const { goals, model, library } = problem;
  const { width } = library.schema;
  const { y, errors } = await expectedOf(problem, candidates);
  const labels = model.relabelled ?? library.cases.y;
  const [likely, low, high] = [new Float64Array(width), new Float64Array(width), new Float64Array(width)];

  return candidates.map(({ edit, cost, proposer, real, parent, chance: known }, i) => {
    const at = i * width;
    const recorded = real?.row === undefined ? undefined : labels.subarray(real.row * width, (real.row + 1) * width);
    const kinship = parent ? 1 / (1 + Math.abs(parent.cost - cost)) : 0;
    for (let j = 0; j < width; j++) {
      const corrected = y[at + j] + (parent ? kinship * parent.surprise[j] : 0);
      likely[j] = recorded && !Number.isNaN(recorded[j]) ? recorded[j] : corrected;
      low[j] = likely[j] - errors[at + j];
      high[j] = likely[j] + errors[at + j];
    }
    let slack = -Infinity;
    let chance = BLIND_CHANCE;
    if (settings.screening || recorded) {
      slack = goals.slack(likely, likely, 0);
      const blur = settings.doubt * distrust * (slack - goals.slack(low, high, 0)) + 1e-9;
      chance = recorded && slack >= 0 ? 1 : 1 / (1 + Math.exp(-slack / blur)) || 0;
    }
    chance = known ?? chance;
    const possible = real ? true : undefined;
    return {
      edit,
      cost,
      proposer,
      real,
      parent,
      y,
      errors,
      at,
      slack,
      chance,
      possible,
      reviewed: false,
      strangeness: 0,
    };
  });
}

async function expectedOf(problem: Problem, candidates: Candidate[]): Promise<Record<"y" | "errors", Float64Array>> {
  const edits = candidates.map(({ edit }) => edit);
  const [{ y, errors }, told] = await Promise.all([
    problem.model.latent.encode(framesOf(problem.origin, edits)),
    isSelfScreened(problem) ? problem.agent?.(edits) : undefined,
  ]);
  if (!told) return { y, errors };
  return {
    y: y.map((value, i) => (Number.isFinite(told[i]) ? told[i] : value)),
    errors: errors.map((error, i) => (Number.isFinite(told[i]) ? TOLD_ERROR * error : error)),
  };
}
