// The first look at candidates: what the screener expects of each, and so its chance of meeting the goals.

import type { Candidate, Screened } from "./candidate.ts";
import type { Problem } from "./problem.ts";
import type { Settings } from "./settings.ts";

/** The chance of every edit when screening is off. */
const BLIND_CHANCE = 0.4;

/** `distrust` is how many times its expected error the screener has really been off. */
export async function screen(
  problem: Problem,
  settings: Settings,
  candidates: Candidate[],
  distrust: number,
): Promise<Screened[]> {
  if (candidates.length === 0) return [];
  const { goals, screener, relabelled, library } = problem;
  const { width } = library.schema;
  const { y, errors } = await screener.expect(problem, candidates);
  const labels = relabelled ?? library.cases.y;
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
