// Finds the cases of a study: frames on both sides of one decision, each near its boundary.

import { ElsewiseError, type Found, type Goal, type OutcomeInfo } from "@elsewise/client";
import type { Frame, Random } from "@elsewise/gym";
import type { Explainer } from "../explain/index.ts";

/** An outcome as a choice between two. */
export interface Decision {
  outcome: string;
  labels: string[];
  /** −1 for a third class. */
  sideOf(value: number): number;
  goalFrom(side: number): Goal;
}

export interface Candidate {
  step: number;
  frame: Frame;
  answer: Found;
}

/** The cases are the nearest third of this many times their number. */
const CHOICE = 3;
const MOST_TRIED = 400;

/** Between the two commonest classes, or below and above the median. */
export function decisionOf({ outcomes, library }: Explainer, name: string | undefined): Decision {
  const info =
    outcomes.find((one) => (name === undefined ? one.categorical : one.name === name)) ??
    (name === undefined ? outcomes[0] : undefined);
  if (!info) {
    const known = outcomes.map((one) => one.name).join(", ");
    throw new ElsewiseError("bad_input", `the run has no outcome ${JSON.stringify(name)}; it has ${known}`);
  }
  const outcome = info.name;
  const values = Float64Array.from(library.outcomes[outcomes.indexOf(info)]).filter(Number.isFinite).sort();
  if (!(values[0] < values[values.length - 1])) {
    throw new ElsewiseError(
      "bad_input",
      `a study needs two decisions, but ${JSON.stringify(outcome)} never varies in this run`,
    );
  }
  if (info.categorical) return betweenClasses(info, values);
  const median = values[values.length >> 1];
  return {
    outcome,
    labels: [`low ${outcome}`, `high ${outcome}`],
    sideOf: (value) => (value < median ? 0 : value >= median ? 1 : -1),
    goalFrom: (side) => ({ outcome, direction: side === 0 ? "up" : "down", past: median }),
  };
}

function betweenClasses({ name: outcome, labels }: OutcomeInfo, sorted: Float64Array): Decision {
  const counts = [...new Set(sorted)].map((id) => [id, sorted.lastIndexOf(id) - sorted.indexOf(id)]);
  const pair = counts
    .sort((a, b) => b[1] - a[1])
    .slice(0, 2)
    .map(([id]) => id)
    .sort((a, b) => a - b);
  return {
    outcome,
    labels: pair.map((id) => labels?.[id] ?? `${outcome} ${id}`),
    sideOf: (value) => pair.indexOf(value),
    goalFrom: (side) => ({ outcome, to: pair[1 - side] }),
  };
}

/** `count` different frames on one side whose counterfactuals lie nearest, in random order. */
export async function casesOn(
  explainer: Explainer,
  decision: Decision,
  side: number,
  count: number,
  random: Random,
): Promise<Candidate[]> {
  const { library, outcomes } = explainer;
  const { outcome, sideOf } = decision;
  const values = library.outcomes[outcomes.findIndex(({ name }) => name === outcome)];
  const all = Array.from({ length: library.count }, (_, row) => row).filter((row) => sideOf(values[row]) === side);
  const rows = random.shuffle(all).slice(0, MOST_TRIED);
  const found: Candidate[] = [];
  for (let at = 0; at < rows.length && found.length < CHOICE * count; at += count) {
    const tried = rows.slice(at, at + count).map(async (row) => {
      const [step, frame] = [library.steps[row], library.frame(row)];
      return {
        step,
        frame,
        answer: await explainer.explain({ step, goals: [decision.goalFrom(side)] }, { latest: true }),
      };
    });
    for (const { step, frame, answer } of await Promise.all(tried)) {
      // The policy that answers may decide otherwise than the one that was recorded.
      if (!answer.found || sideOf(answer.before[outcome]) !== side || answer.changes.length === 0) continue;
      if (!found.some((other) => other.frame.every((value, i) => value === frame[i])))
        found.push({ step, frame, answer });
    }
  }
  if (found.length < count) {
    const label = JSON.stringify(decision.labels[side]);
    throw new ElsewiseError(
      "bad_input",
      `a study needs ${count} different explained cases of ${label}, but this run gives ${found.length}`,
    );
  }
  return random.shuffle(found.sort((a, b) => a.answer.measures.odiff - b.answer.measures.odiff).slice(0, count));
}
