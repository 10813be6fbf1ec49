// Whether the very observation that would be returned meets the goals, and who vouches for that.

import type { Evidence } from "@elsewise/client";
import { gapOf } from "../kinds/vector/neighbours.ts";
import { Canvas } from "../library/edit.ts";
import type { Screened, Verdict } from "./candidate.ts";
import type { Problem } from "./problem.ts";
import type { Settings } from "./settings.ts";

/** The agent's last digits change with the size of a batch: by less than this share of an outcome's magnitude. */
const ROUNDING = 1e-5;

export async function judge(problem: Problem, settings: Settings, chosen: Screened[]): Promise<Verdict[]> {
  if (chosen.length === 0) return [];
  const { width } = problem.library.schema;
  const told = await problem.agent?.(chosen.map(({ edit }) => edit));
  return chosen.map((candidate, i) =>
    verdictOn(problem, settings, candidate, told?.subarray(i * width, (i + 1) * width)),
  );
}

/** The gap to the recording is slow to find, so it is looked up only when it could change the verdict. */
export function verdictOn(problem: Problem, settings: Settings, candidate: Screened, told?: Float64Array): Verdict {
  const { origin, library } = problem;
  const verdict = weigh(problem, settings, candidate, told, 0);
  if (verdict.evidence !== "model" || verdict.slack < 0 || library.vector.length === 0) return verdict;
  return weigh(problem, settings, candidate, told, gapOf(library, new Canvas(origin).show(candidate.edit)));
}

/**
 * Each outcome comes from the best source that has it: the agent (`told`), the recording, or the model. The model's
 * word counts only with a margin for its error, which grows with `gap`, the odiff to the nearest recorded frame.
 */
function weigh(
  { library, goals, before, model }: Problem,
  { strangeShare }: Settings,
  { edit, cost, proposer, real, y: predicted, errors, at, strangeness }: Screened,
  told: Float64Array | undefined,
  gap: number,
): Verdict {
  const { width } = library.schema;
  const { margins, drifts } = model.calibration;
  const recorded = real?.row === undefined ? undefined : library.y(real.row);
  const sourceOf = (j: number): Evidence => {
    if (Number.isFinite(told?.[j])) return "agent";
    return Number.isFinite(recorded?.[j]) ? "recorded" : "model";
  };
  const [y, surprise] = [new Float64Array(width), new Float64Array(width)];
  const [low, high] = [new Float64Array(width), new Float64Array(width)];
  for (let j = 0; j < width; j++) {
    const source = sourceOf(j);
    const known = source === "agent" ? told : recorded;
    y[j] = source === "model" || !known ? predicted[at + j] : known[j];
    surprise[j] = y[j] - predicted[at + j];
    const rounding = recorded ? 0 : ROUNDING * (Math.abs(y[j]) + model.scales[j]);
    const unproven = strangeShare * strangeness * Math.abs(y[j] - before[j]);
    const margin = source === "model" ? margins[j] * errors[at + j] + drifts[j] * gap + unproven : rounding;
    low[j] = y[j] - margin;
    high[j] = y[j] + margin;
  }
  const sources = goals.conditions.map(({ outcome }) => sourceOf(outcome.column));
  const evidence = (["model", "recorded"] as const).find((weak) => sources.includes(weak)) ?? "agent";
  return { edit, cost, proposer, real, y, surprise, evidence, slack: goals.slack(low, high, 0) };
}
