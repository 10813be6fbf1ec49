// Puts the protocol's questions to one variant, and each of its answers to the agent and the environment's rules.

import { type Adapter, flatten, type Frame, nest } from "@elsewise/gym";
import type { Explainer } from "../explain/index.ts";
import type { ProtocolQuery } from "../analysis/survey.ts";
import type { Trial } from "./scores.ts";
import { type Variant, weightsOf } from "./variants.ts";

export interface Jury {
  /** Holds the agent, if there is one. */
  explainer: Explainer;
  violations?: Adapter["violations"];
  /** The run's latest policy, if it is the agent. */
  policy?: number;
  /** The outcomes that the agent gives. */
  witnessed: string[];
}

/** An agent's float32 outputs differ by about this share of their size from one batch size to another. */
const ROUNDING = 1e-6;
/** Long enough that results do not depend on the machine's load. */
const TIMEOUT_MS = 600_000;

export async function juryOf(explainer: Explainer, violations: Jury["violations"], step: number): Promise<Jury> {
  const latest = await explainer.assess(nest(explainer.layout, await explainer.frameOf({ step })));
  if (latest.evidence !== "agent") return { explainer, violations, witnessed: [] };
  return { explainer, violations, policy: latest.policy_version ?? undefined, witnessed: Object.keys(latest.outcomes) };
}

export async function trialsOf(
  variant: Variant,
  subject: Explainer,
  queries: readonly ProtocolQuery[],
  { explainer, violations, policy, witnessed }: Jury,
  { seed, signal }: { seed: number; signal?: AbortSignal },
): Promise<(Trial & { frame?: Frame })[]> {
  const settings = { method: variant.method, raw: variant.raw, weights: weightsOf(variant), seed };
  const answers = await Promise.all(
    queries.map((query) =>
      subject.explain({ ...query, ...settings, timeout_ms: TIMEOUT_MS }, { signal, latest: true }),
    ),
  );

  const bearsOut = async ({ step, goals: [goal] }: ProtocolQuery, frame: Frame): Promise<boolean> => {
    const observations = [await explainer.frameOf({ step }), frame].map((one) => nest(explainer.layout, one));
    const [before, after] = await Promise.all(observations.map((one) => explainer.assess(one, policy, step)));
    const moved = (goal.direction === "up" ? 1 : -1) * (after.outcomes[goal.outcome] - before.outcomes[goal.outcome]);
    const { low = 0, high = 0 } = explainer.outcomes.find(({ name }) => name === goal.outcome) ?? {};
    return after.evidence === "agent" && moved >= goal.by - ROUNDING * Math.max(-low, high);
  };
  return Promise.all(
    answers.map(async (answer, i) => {
      const frame = answer.found ? flatten(explainer.layout, answer.observation) : undefined;
      const judged = witnessed.includes(queries[i].goals[0].outcome);
      return {
        answer,
        frame,
        confirmed: judged ? frame !== undefined && (await bearsOut(queries[i], frame)) : undefined,
        broken: frame && violations?.(explainer.layout, frame),
      };
    }),
  );
}
