// Who takes the first look at a round's candidates: the model, or the agent itself.

import type { Candidate } from "./candidate.ts";
import type { Guide, Problem } from "./problem.ts";

/** Each is rows × outcomes. `errors` has the expected absolute error of each. */
export type Expected = Record<"y" | "errors", Float64Array>;

export interface Screener {
  /** The outcomes are NaN for a candidate that it has no opinion of. */
  expect(problem: Problem, candidates: Candidate[]): Promise<Expected>;
  /** It is the agent's own word, and so can be believed. */
  exact: boolean;
}

/** The error of an outcome that the agent gave, as a share of its natural size. It keeps near misses in the running. */
const TOLD_ERROR = 1e-4;

export function modelScreener({ predict }: Guide): Screener {
  return { exact: false, expect: (_, candidates) => predict(candidates.map(({ edit }) => edit)) };
}

/** `other` speaks for the outcomes that the agent does not give. */
export function agentScreener(agent: NonNullable<Problem["agent"]>, other?: Screener): Screener {
  return {
    exact: true,
    async expect(problem, candidates) {
      const { scales } = problem;
      const [told, guessed] = await Promise.all([
        agent(candidates.map(({ edit }) => edit)),
        other?.expect(problem, candidates),
      ]);
      return {
        y: told.map((value, i) => (guessed && !Number.isFinite(value) ? guessed.y[i] : value)),
        errors: told.map((value, i) =>
          guessed && !Number.isFinite(value) ? guessed.errors[i] : TOLD_ERROR * scales[i % scales.length],
        ),
      };
    },
  };
}
