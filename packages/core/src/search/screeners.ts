// Who takes the first look at a round's candidates: the model, or the agent itself.

import type { Guide, Problem, Screener } from "./problem.ts";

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
