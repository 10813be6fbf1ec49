// The paper's protocol on one run: every variant answers the same questions, and the agent judges the answers.

import { adapterFor, ElsewiseError, type HeldOut } from "@elsewise/client";
import type { SessionOptions } from "@elsewise/engine";
import type { Frame } from "@elsewise/gym";
import { familiarityOf } from "../model/anomaly.ts";
import { fitRun } from "../model/index.ts";
import { openRun } from "../kinds/recognise.ts";
import { Explainer, type ExplainerOptions, type Witness } from "../explain/index.ts";
import { driversOf, type OutcomeDrivers, survey, WhyNot, type WhyNotMeasures } from "../analysis/index.ts";
import { protocolOf } from "../analysis/survey.ts";
import { type AnomalyTest, anomalyTestOf } from "./anomalies.ts";
import { lossOverTrips, type RoundTrips } from "./round-trips.ts";
import { type Scores, scoresOf } from "./scores.ts";
import { juryOf, trialsOf } from "./trials.ts";
import { type Variant, VARIANTS } from "./variants.ts";

export interface EvaluationOptions extends SessionOptions, Pick<ExplainerOptions, "adapters" | "scenes" | "proposers"> {
  /** An agent from outside the run. Defaults to the policy that the run keeps. */
  agent?: Witness;
  /** How many queries for each outcome and direction. */
  perGoal?: number;
  seed?: number;
  signal?: AbortSignal;
  onProgress?(share: number, stage: string): void;
}

export interface Evaluation {
  env_id: string | null;
  seed: number;
  model_version: number;
  goals: { outcome: string; direction: string; by: number; queries: number }[];
  /** The outcomes on which an agent judged the answers. */
  witnessed: string[];
  /** How many observations the agent was asked about in training. */
  training_witness_calls: number;
  held_out: Record<Variant["latent"], HeldOut>;
  methods: (Variant & Scores)[];
  round_trips: RoundTrips[];
  /** `null` when too few episodes are held out, or no scene is impossible. */
  anomaly_threshold: AnomalyTest | null;
  drivers: OutcomeDrivers[];
  /** Empty without discrete actions. */
  why_not: WhyNotMeasures[];
}

const TRIP_FRAMES = 200;

/** It changes nothing in the run's folder. */
export async function evaluate(folder: string, options: EvaluationOptions = {}): Promise<Evaluation> {
  const opened: { close(): Promise<void> }[] = [];
  const keep = <T extends (typeof opened)[number]>(resource: T): T => (opened.push(resource), resource);
  try {
    return await conduct(folder, options, keep);
  } finally {
    for (const resource of opened) await resource.close();
  }
}

async function conduct(
  folder: string,
  { agent, perGoal = 100, seed = 0, signal, onProgress, ...session }: EvaluationOptions,
  keep: <T extends { close(): Promise<void> }>(resource: T) => T,
): Promise<Evaluation> {
  const explainer = keep(await Explainer.open(folder, { ...session, witness: () => agent }));
  const { snapshot, spec, library, layout } = explainer;
  const queries = protocolOf(explainer, perGoal, seed);
  if (queries.length === 0) {
    throw new ElsewiseError("bad_input", `${folder} has no numeric outcome that varies enough to ask about`);
  }
  const jury = await juryOf(explainer, adapterFor(spec, session).violations, queries[0].step);
  const reader = await openRun(folder);
  const policies = await reader.policies();
  // A run that keeps its own policies is never without an agent.
  const variants = VARIANTS.filter(({ without }) => without !== "agent" || (agent && policies.length === 0));
  let stages = 0;
  const begin = (stage: string): void => onProgress?.(stages++ / (variants.length + 3), stage);

  begin("training on reconstruction alone");
  const witness = snapshot.cases.policies ? undefined : agent;
  const ablated = (await fitRun(folder, { ...session, objective: "reconstruction", witness, seed, signal })).snapshot;
  const subjects = {
    joint: explainer,
    reconstruction: keep(await Explainer.open(folder, { ...session, snapshot: ablated })),
  };
  const recorded = await Promise.all(thinned(queries).map((query) => explainer.frameOf(query)));
  const [methods, trips]: [Evaluation["methods"], RoundTrips[]] = [[], []];
  const lawless: Frame[] = [];
  let drivers: OutcomeDrivers[] = [];

  for (const variant of variants) {
    const { method, raw, latent, without } = variant;
    begin(raw ? `${method} --raw` : method);
    const subject =
      without === "agent" ? keep(await Explainer.open(folder, { ...session, snapshot })) : subjects[latent];
    const trials = await trialsOf(variant, subject, queries, jury, { seed, signal });
    methods.push({ ...variant, ...scoresOf(trials, jury.violations !== undefined) });

    if (method === "auto" && !without) {
      drivers = driversOf(trials.map(({ answer }, i) => ({ goals: queries[i].goals, answer })));
    }
    if (raw && latent === "joint") {
      lawless.push(
        ...thinned(trials.flatMap(({ frame, broken }): Frame[] => (frame && broken?.length ? [frame] : []))),
      );
    }
    if (method === "gradient" && without === "adjustment") {
      const generated = thinned(trials.flatMap(({ frame }): Frame[] => (frame ? [frame] : [])));
      trips.push({ start: "recorded", latent, loss: await lossOverTrips(subject, recorded) });
      if (generated.length > 0)
        trips.push({ start: "generated", latent, loss: await lossOverTrips(subject, generated) });
    }
  }

  begin("earlier policies");
  if (!agent && policies.length > 1) {
    drivers = await survey(explainer, { policies, perGoal: Math.ceil(perGoal / 4), seed, signal });
  }
  begin("why not");
  const isDiscrete = explainer.outcomes.some(({ name, categorical }) => categorical && /^action(\[0\])?$/.test(name));
  const whyNot = isDiscrete ? await keep(await WhyNot.open(reader, { spec, seed })).measure() : [];

  const { violations } = jury;
  const breaksRules = violations && ((frame: Frame) => violations(layout, frame).length > 0);
  const suspects = { breaksRules, generated: lawless };

  const goals = new Map<string, Evaluation["goals"][number]>();
  for (const [goal] of queries.map((query) => query.goals)) {
    const key = `${goal.direction} ${goal.outcome}`;
    goals.set(key, { ...goal, queries: (goals.get(key)?.queries ?? 0) + 1 });
  }
  return {
    env_id: spec.env_id ?? null,
    seed,
    model_version: snapshot.version,
    goals: [...goals.values()],
    witnessed: jury.witnessed.filter((name) => queries.some(({ goals: [goal] }) => goal.outcome === name)),
    training_witness_calls: snapshot.witnessCalls,
    held_out: { joint: snapshot.calibration.heldOut, reconstruction: ablated.calibration.heldOut },
    methods,
    round_trips: trips,
    anomaly_threshold: anomalyTestOf(library, familiarityOf(library, snapshot.familiarity), suspects, seed) ?? null,
    drivers,
    why_not: whyNot,
  };
}

function thinned<T>(items: readonly T[]): T[] {
  return items.filter((_, i) => i % Math.ceil(items.length / TRIP_FRAMES) === 0);
}
