// The model's first look at proposals: what it expects of each, and which of them are worth the witness's time.

import type { Random } from "@elsewise/gym";
import type { Canvas, Edit } from "../library/edit.ts";
import type { Problem } from "./problem.ts";

export interface Proposal {
  edit: Edit;
  /** odiff, and a little more for each further change. */
  cost: number;
  /** Set when it is a recorded frame. */
  row: number | undefined;
  /** A judged edit that it was made from. The model is likely to be wrong about both in the same way. */
  parent: { cost: number; surprise: Float64Array } | undefined;
}

export interface Candidate extends Proposal {
  /** The model's labels and their expected errors start at `at` in these. */
  labels: Float64Array;
  errors: Float64Array;
  at: number;
  slack: number;
  /** That it meets the goals. */
  chance: number;
  possible: boolean | undefined;
  /** From 0, when it could be a recorded frame, to 1, when it is plainly unlike any. Found only where needed. */
  strangeness: number;
}

/** Nothing is asked that has less chance than this of being the best of its round. */
export const WORTH_ASKING = 0.02;
/** The chance is a logistic function of the slack, in units of this many expected errors. */
const CHANCE_WIDTH = 1.5;
/** The chance of every edit when the model is switched off. */
const BLIND_CHANCE = 0.4;

/** `distrust` is how many times its expected error the model has really been off. */
export async function screen(
  problem: Problem,
  canvas: Canvas,
  proposals: Proposal[],
  distrust: number,
): Promise<Candidate[]> {
  const { latent, library, target, weights } = problem;
  const { width } = library.schema;
  const { labels, errors } = await latent.encode({
    count: proposals.length,
    frameAt: (i) => canvas.show(proposals[i].edit),
  });
  const [likely, low, high] = [new Float64Array(width), new Float64Array(width), new Float64Array(width)];
  return proposals.map(({ edit, cost, row, parent }, i) => {
    const recorded = row === undefined ? undefined : library.labels(row);
    const kinship = parent ? 1 / (1 + Math.abs(parent.cost - cost)) : 0;
    for (let j = 0, at = i * width; j < width; j++, at++) {
      likely[j] =
        recorded && !Number.isNaN(recorded[j]) ? recorded[j] : labels[at] + (parent ? kinship * parent.surprise[j] : 0);
      low[j] = likely[j] - errors[at];
      high[j] = likely[j] + errors[at];
    }
    const blind = weights.latent === 0 && !recorded;
    const slack = blind ? -Infinity : target.slack(likely, likely, 0);
    const doubt = CHANCE_WIDTH * distrust * (slack - target.slack(low, high, 0)) + 1e-9;
    const chance = blind ? BLIND_CHANCE : recorded && slack >= 0 ? 1 : 1 / (1 + Math.exp(-slack / doubt)) || 0;
    return {
      edit,
      cost,
      row,
      parent,
      labels,
      errors,
      at: i * width,
      slack,
      chance,
      possible: recorded && true,
      strangeness: 0,
    };
  });
}

/** By expected gain, leaving out whatever a cheaper one that is already chosen would probably make needless. */
export function worthAsking(
  hopeful: Candidate[],
  bound: number,
  quota: number,
  isPossible: (candidate: Candidate) => boolean,
): Candidate[] {
  const ceiling = Math.min(bound, 1.05 * hopeful.reduce((most, { cost }) => Math.max(most, cost), 0));
  const chosen: Candidate[] = [];
  for (const candidate of hopeful.sort((a, b) => b.chance * (ceiling - b.cost) - a.chance * (ceiling - a.cost))) {
    if (chosen.length >= quota) break;
    let needed = candidate.chance;
    for (const { cost, chance } of chosen) if (cost <= candidate.cost) needed *= 1 - Math.min(0.8, chance);
    if (needed >= WORTH_ASKING && isPossible(candidate)) chosen.push(candidate);
  }
  return chosen;
}

/** Without the model's advice: a random few, and first those made from an edit that works. */
export function atRandom(
  hopeful: Candidate[],
  quota: number,
  random: Random,
  isPossible: (candidate: Candidate) => boolean,
): Candidate[] {
  const chosen: Candidate[] = [];
  for (const candidate of random.shuffle(hopeful).sort((a, b) => Number(!a.parent) - Number(!b.parent))) {
    if (chosen.length < quota && isPossible(candidate)) chosen.push(candidate);
  }
  return chosen;
}

/** Adds a candidate to a list in which each comes nearer to the goals, and costs more, than the one before. */
export function addToFrontier(frontier: Candidate[], candidate: Candidate): void {
  let start = 0;
  while (start < frontier.length && frontier[start].cost <= candidate.cost) start++;
  if (!(candidate.slack > (frontier[start - 1]?.slack ?? -Infinity))) return;
  let end = start;
  while (end < frontier.length && frontier[end].slack <= candidate.slack) end++;
  frontier.splice(start, end - start, candidate);
}
