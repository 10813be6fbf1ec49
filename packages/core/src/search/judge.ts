// Whether the very observation that would be returned meets the goals, and who vouches for that.

import type { Evidence } from "@elsewise/client";
import { needsAgent } from "../kinds/index.ts";
import { gapOf } from "../kinds/vector/neighbours.ts";
import { Canvas } from "../library/edit.ts";
import type { Screened, Verdict } from "./candidate.ts";
import type { Goals } from "./goals.ts";
import type { Problem } from "./problem.ts";
import type { Settings } from "./settings.ts";

/** The agent's last digits change with the size of a batch: by less than this share of an outcome's magnitude. */
export const ROUNDING = 1e-5;

export async function judge(problem: Problem, settings: Settings, chosen: Screened[]): Promise<Verdict[]> {
  if (chosen.length === 0) return [];
  const { width } = problem.library.schema;
  const told = await problem.agent?.(chosen.map(({ edit }) => edit));
  return chosen.map((candidate, i) =>
    verdictOn(problem, settings, candidate, told?.subarray(i * width, (i + 1) * width)),
  );
}

/** The gap to the recording is slow to find, so it is looked up only where the model's word counts. */
export function verdictOn(problem: Problem, settings: Settings, candidate: Screened, told?: Float64Array): Verdict {
  const verdict = weigh(problem, settings, candidate, told, 0);
  if (verdict.evidence !== "model" || problem.library.vector.length === 0) return verdict;
  const gap = gapOf(problem.library, new Canvas(problem.origin).show(candidate.edit));
  return weigh(problem, settings, candidate, told, gap);
}

/** Whether the model can vouch for a candidate. Most fail before the gap is needed. */
export function isVouchedFor(problem: Problem, settings: Settings, candidate: Screened): boolean {
  return (
    weigh(problem, settings, candidate, undefined, 0).slack >= 0 && verdictOn(problem, settings, candidate).slack >= 0
  );
}

/** Without the agent, no edit can pass on an outcome that the model has not learned, or of nothing but pixels. */
export function canVouchForEdits({ agent, model, goals, library }: Problem): boolean {
  if (agent) return true;
  const unlearned = model?.calibration.heldOut.unlearned ?? [];
  return (
    !goals.conditions.some(({ outcome }) => unlearned.includes(outcome.name)) &&
    library.layout.leaves.some(({ offset }) => !needsAgent(library, [offset]))
  );
}

/** The least slack that outcomes within their margins could have. */
export function slackWithin(goals: Goals, { y, margins }: Pick<Verdict, "y" | "margins">): number {
  return goals.slack(
    y.map((value, j) => value - margins[j]),
    y.map((value, j) => value + margins[j]),
  );
}

/** The best source that has each outcome: the agent (`told`), else the recording, else the model. */
export function bestKnown(
  predicted: Float64Array,
  told?: Float64Array,
  recorded?: Float64Array,
): Pick<Verdict, "y" | "sources"> {
  const y = predicted.slice();
  const sources: Evidence[] = [];
  for (let j = 0; j < y.length; j++) {
    if (told && Number.isFinite(told[j])) [y[j], sources[j]] = [told[j], "agent"];
    else if (recorded && Number.isFinite(recorded[j])) [y[j], sources[j]] = [recorded[j], "recorded"];
    else sources[j] = "model";
  }
  return { y, sources };
}

/** The model's word counts only with a margin for its error, which grows with `gap`, the odiff to the recording. */
function weigh(
  { library, goals, before, model, scales, policy }: Problem,
  { strangeShare }: Settings,
  { edit, cost, proposer, real, y: all, errors, at, strangeness }: Screened,
  told: Float64Array | undefined,
  gap: number,
): Verdict {
  const predicted = all.subarray(at, at + library.schema.width);
  const recorded = real?.row === undefined ? undefined : library.recordedBy(policy, real.row, edit.past?.step);
  const { y, sources } = bestKnown(predicted, told, recorded);
  const surprise = y.map((value, j) => value - predicted[j]);
  const margins = y.map((value, j) => {
    if (sources[j] !== "model") return recorded ? 0 : ROUNDING * (Math.abs(value) + scales[j]);
    if (!model || needsAgent(library, edit.at)) return Infinity;
    const { calibration } = model;
    const unproven = strangeShare * strangeness * Math.abs(value - before[j]);
    return calibration.margins[j] * errors[at + j] + calibration.drifts[j] * gap + unproven;
  });
  const weakest = goals.conditions.map(({ outcome }) => sources[outcome.column]);
  const evidence = (["model", "recorded"] as const).find((source) => weakest.includes(source)) ?? "agent";
  const slack = slackWithin(goals, { y, margins });
  return { edit, cost, proposer, real, y, sources, margins, surprise, evidence, slack };
}
