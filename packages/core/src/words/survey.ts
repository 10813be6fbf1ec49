// Asks the paper's questions of a whole run: every outcome, up and down, from steps that leave room for the change.

import type { Answer, Goal, OutcomeInfo, Query } from "@elsewise/client";
import { createRandom } from "@elsewise/gym";
import { defaultChange } from "../search/target.ts";
import { type Asked, driversOf, type OutcomeDrivers } from "./drivers.ts";
import { isAction } from "./verdicts.ts";

/** The part of an `Explainer` that a survey uses. */
export interface Surveyed {
  readonly outcomes: readonly OutcomeInfo[];
  readonly library: { count: number; steps: ArrayLike<number>; outcomes: readonly ArrayLike<number>[] };
  explain(query: Query, options?: { signal?: AbortSignal }): Promise<Answer>;
}

export interface SurveyOptions {
  /** The stored policies to compare. Without any, only the one that the model knows best is asked. */
  policies?: readonly number[];
  /** How many questions for each outcome, direction and policy. */
  perGoal?: number;
  seed?: number;
  signal?: AbortSignal;
}

export type ProtocolQuery = Query & { step: number; goals: [Required<Pick<Goal, "outcome" | "direction" | "by">>] };

const MOST_POLICIES = 4;

/** Each asks for its outcome's default change. */
export function protocolOf({ outcomes, library }: Surveyed, perGoal: number, seed: number): ProtocolQuery[] {
  const random = createRandom(seed, 17);
  return outcomes.flatMap(({ name, categorical, deviation }, k) => {
    if (categorical || isAction(name)) return [];
    const by = defaultChange({ name, deviation });
    const values = Float64Array.from({ length: library.count }, (_, i) => library.outcomes[k][i]);
    return (["up", "down"] as const).flatMap((direction) => {
      const sign = direction === "up" ? 1 : -1;
      const furthest = values.reduce((most, value) => (sign * value > most ? sign * value : most), -Infinity);
      const roomy = [...values.keys()].filter((i) => furthest - sign * values[i] >= by);
      const chosen = random.shuffle(roomy).slice(0, perGoal);
      return chosen.map((i): ProtocolQuery => ({ step: library.steps[i], goals: [{ outcome: name, direction, by }] }));
    });
  });
}

/** The overall picture. Up to four policies, from the first to the last, are asked about the same steps. */
export async function survey(explainer: Surveyed, options: SurveyOptions = {}): Promise<OutcomeDrivers[]> {
  const { policies = [], perGoal = 20, seed = 0, signal } = options;
  const count = Math.min(MOST_POLICIES, policies.length);
  const spread = Array.from(
    { length: count },
    (_, i) => policies[Math.round((i * (policies.length - 1)) / (count - 1))],
  );
  const queries = protocolOf(explainer, perGoal, seed).map((query) => ({ ...query, seed }));
  const versioned = count > 1 ? spread.flatMap((policy) => queries.map((query) => ({ ...query, policy }))) : queries;
  const ask = async (query: Query): Promise<Asked> => ({
    goals: query.goals,
    answer: await explainer.explain(query, { signal }),
  });
  return driversOf(await Promise.all(versioned.map(ask)));
}
