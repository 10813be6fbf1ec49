// Asks the paper's questions of a whole run: every outcome, up and down, from steps that leave room for the change.

import type { Answer, Goal, OutcomeInfo, Query } from "@elsewise/client";
import { createRandom } from "@elsewise/gym";
import { defaultChange } from "../search/goals.ts";
import { type Asked, driversOf, type OutcomeDrivers } from "./drivers.ts";
import { isAction } from "../words/verdicts.ts";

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

/**
 * The protocol, and a change of each categorical outcome. Up to four policies, from the first to the last, are asked
 * about the same steps. The order is random, so that any first part is a fair sample.
 */
export function surveyQueries(explainer: Surveyed, { policies = [], perGoal = 20, seed = 0 }: SurveyOptions): Query[] {
  const { outcomes, library } = explainer;
  const random = createRandom(seed, 18);
  const choices = outcomes.flatMap(({ name, categorical }) =>
    Array.from({ length: categorical ? Math.min(perGoal, library.count) : 0 }, (): Query => ({
      step: library.steps[random.integer(library.count)],
      goals: [{ outcome: name, direction: "change" }],
    })),
  );
  const queries = random
    .shuffle([...protocolOf(explainer, perGoal, seed), ...choices])
    .map((query) => ({ ...query, seed }));
  const count = Math.min(MOST_POLICIES, policies.length);
  if (count < 2) return queries;
  const spread = Array.from(
    { length: count },
    (_, i) => policies[Math.round((i * (policies.length - 1)) / (count - 1))],
  );
  return queries.flatMap((query) => spread.map((policy) => ({ ...query, policy })));
}

/** A simulator is left out: it serves one query at a time, so hundreds would keep the user's own waiting. */
export function answersTo(explainer: Surveyed, queries: readonly Query[], signal?: AbortSignal): Promise<Asked[]> {
  const ask = (query: Query): ReturnType<Surveyed["explain"]> =>
    explainer.explain(
      (query.method ?? "auto") === "auto" ? { ...query, weights: { simulator: 0, ...query.weights } } : query,
      { signal },
    );
  return Promise.all(queries.map(async (query) => ({ goals: query.goals, answer: await ask(query) })));
}

/** The overall picture, in the order of the outcomes. */
export function pictureFrom({ outcomes }: Surveyed, asked: readonly Asked[]): OutcomeDrivers[] {
  const all = driversOf(asked);
  return outcomes.flatMap(({ name }) => all.filter(({ outcome }) => outcome === name));
}

export async function survey(explainer: Surveyed, options: SurveyOptions = {}): Promise<OutcomeDrivers[]> {
  return pictureFrom(explainer, await answersTo(explainer, surveyQueries(explainer, options), options.signal));
}
