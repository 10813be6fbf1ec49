// What the viewer asks of a run, by the name of the view, and what it gets.

import type { Columns, Frame, Picture } from "@elsewise/gym";
import * as z from "zod";
import type { Answer, OutcomeValues } from "./answer.ts";
import { querySchema, questionSchema } from "./query.ts";
import type { RescueAnswer } from "./rescue.ts";
import type { RunSpec } from "./steps.ts";
import { type StudyInfo, studyDesignSchema, studyIdSchema } from "./study.ts";
import type { OutcomeInfo, TrainingProgress } from "./training.ts";

const whole = z.int().min(0);
const place = z.union([z.number(), z.nan(), z.tuple([z.number(), z.number()])]).nullish();
const path = z.array(z.tuple([z.number(), z.number()]).nullable()).optional();
const values = z.record(z.string(), z.number().or(z.nan()).nullable());
const json = z.custom<object>((value) => typeof value === "object" && value !== null, "expected an object");
const evidence = z.enum(["agent", "recorded", "model"]);

export const answerIdSchema = z.string().regex(/^[0-9a-f]{12}$/, "expected 12 hexadecimal digits");

const picturedChanges = z.array(
  z.object({ kind: z.string(), part: z.string().optional(), from: place, to: place, from_path: path, to_path: path }),
);

/** The parts of an answer that its picture shows. */
const picturedSchema = z.object({
  step: whole.optional(),
  text: z.string().max(10_000),
  observation: z.unknown().optional(),
  evidence: evidence.optional(),
  after_evidence: z.record(z.string(), evidence).optional(),
  changes: picturedChanges.optional(),
  history: z.array(z.unknown()).optional(),
  earlier: z.object({ steps: whole, actual: z.unknown(), changes: picturedChanges }).optional(),
  policy_version: whole.nullish(),
  acted: z.object({ policy: whole, note: z.string().max(10_000).optional() }).optional(),
  before: values,
  after: values.optional(),
});

/** A few observations, each as a flat frame. */
const frames = z.strictObject({
  frames: z
    .array(z.custom<Frame>((value) => value instanceof Float64Array, "expected a float64 tensor"))
    .min(1)
    .max(64),
});

export const viewSchemas = {
  summary: z.strictObject({}),
  /** Steps `from` up to but not including `to`, of the run or of one episode. */
  timeline: z.strictObject({ episode: whole.optional(), from: whole.optional(), to: whole.optional() }),
  episodes: z.strictObject({
    /** A key of `Episode`, or an outcome's name after "mean ". */
    sort: z.string().default("episode"),
    descending: z.boolean().default(true),
    offset: whole.default(0),
    limit: z.int().min(1).max(1000).default(100),
  }),
  moments: z.strictObject({ step: whole }),
  observation: z.strictObject({ step: whole }),
  /** In the game of that step, at its turn or at this one. */
  team: z.strictObject({ step: whole, turn: whole.optional() }),
  draw: frames,
  violations: frames,
  why_not: z.strictObject({ step: whole, factor: whole.optional(), action: z.number().optional() }),
  policies: z.strictObject({}),
  drivers: z.strictObject({}),
  /** Of the whole run, or of its `last` steps. Defaults to the first outcome. */
  highlights: z.strictObject({ outcome: z.string().optional(), last: z.int().min(1).optional() }),
  /** Stores an answer in the run, for a link to name. */
  keep_answer: z.strictObject({ query: json, answer: json }),
  kept_answer: z.strictObject({ id: answerIdSchema, query: json }),
  /** `observation` is the query's, when that gave no step, and so is `freeze`. */
  picture: z.strictObject({
    answer: picturedSchema,
    observation: z.unknown().optional(),
    freeze: questionSchema.shape.freeze,
  }),
  training: z.strictObject({}),
  map: z.strictObject({ query: querySchema.optional() }),
  studies: z.strictObject({}),
  /** With an `id`, a random one of the asker's own, asking again gives the same study. */
  create_study: studyDesignSchema.extend({ id: studyIdSchema.optional() }),
  close_study: z.strictObject({ id: studyIdSchema, closed: z.boolean() }),
  study_csv: z.strictObject({ id: studyIdSchema }),
};

export interface TeamMoment {
  /** Whose step was asked about. */
  agent: string;
  turn: number;
  /** Each agent's move at that turn, or else its latest before it, or else its first. */
  agents: { agent: string; run: string; step: number; turn: number }[];
}

export interface ViewReplies {
  summary: RunSummary;
  timeline: Timeline;
  episodes: { total: number; episodes: Episode[] };
  moments: Moments;
  /** `null` for a step of no team. */
  team: TeamMoment | null;
  observation: Columns;
  /** `null` where no adapter draws. */
  draw: (Picture | null)[];
  violations: string[][];
  policies: PolicyInfo[];
  why_not: { text: string };
  /** Each request asks some more of `total` questions. */
  drivers: { outcomes: OutcomeShares[]; done: number; total: number };
  highlights: Highlights;
  keep_answer: { id: string };
  kept_answer: Answer | RescueAnswer;
  picture: { svg: string };
  training: TrainingProgress[];
  map: LatentMap;
  studies: StudyInfo[];
  create_study: StudyInfo;
  close_study: StudyInfo;
  study_csv: { responses: string; summary: string };
}

export type ViewName = keyof ViewReplies;
export type ViewParams<N extends ViewName> = z.input<(typeof viewSchemas)[N]>;
export type CheckedViewParams<N extends ViewName> = z.output<(typeof viewSchemas)[N]>;

export type RecordedOutcome = Omit<OutcomeInfo, "deviation">;

export interface RunSummary {
  /** With the adapter's names and words, where the user gave none. */
  spec: RunSpec;
  /** Whether an adapter of the server's draws this run. */
  drawn: boolean;
  steps: number;
  /** How many steps the views cover so far. A long run is shown while it is still being read. */
  indexed: number;
  episodes: number;
  /** The first step of the episode that ended last, or else of the newest. */
  latest: number;
  outcomes: RecordedOutcome[];
  /** For each leaf and each of its features, the range in a sample of the steps. */
  ranges: [number, number][][];
}

/** One entry for each point of a timeline. NaN where there is nothing. */
export interface Series {
  name: string;
  low: Float64Array;
  mean: Float64Array;
  high: Float64Array;
}

/** A point stands for `width` steps, and keeps their extremes. */
export interface Timeline {
  width: number;
  /** The first step of each point and, for an episode, its time. */
  steps: Float64Array;
  times?: Float64Array;
  series: Series[];
}

export interface Episode {
  episode: number;
  /** Its first and last step. Those of other episodes may lie between them. */
  first: number;
  last: number;
  length: number;
  /** NaN for a run without rewards. */
  return: number;
  ending: "terminated" | "truncated" | "open";
  policy: number;
  means: OutcomeValues;
}

/** Consecutive steps of one episode, around the one that was asked for. */
export interface Moments {
  episode: Episode;
  /** The first steps of the episodes before and after it. */
  neighbours: { previous?: number; next?: number };
  steps: number[];
  times: number[];
  policies: number[];
  /** For a step that was stored without outputs: the policy that gave its outcomes. */
  derived_by: (number | null)[];
  rewards: number[];
  actions: number[][];
  outcomes: OutcomeValues[];
  captions: (string | null)[];
  observations: Columns;
}

/** A policy that can be asked. */
export interface PolicyInfo {
  version: number;
  /** The step from which it acted. For one that never did, where it would have begun. */
  step: number;
  /** The mean over the episodes that it ended. With none of those, it is `estimated` from the nearest versions'. */
  return: number | null;
  estimated: boolean;
}

export interface Highlights {
  /** How many steps the run had. */
  steps: number;
  /** The outcomes that have highlights, and the one that these are of. */
  outcomes: string[];
  outcome?: string;
  moments: { step: number; episode: number; value: number; side: "high" | "low"; outlier: boolean }[];
  observations: Columns;
}

/** How the credit for that many counterfactuals is shared among what they changed. */
export interface Shares {
  answers: number;
  drivers: { name: string; share: number; sign: number }[];
}

export interface OutcomeShares extends Shares {
  outcome: string;
  policies: (Shares & { policy_version: number })[];
}

/** The case library on the two main axes of the latent space. Points are `x, y, x, y, …`. */
export interface LatentMap {
  points: Float32Array;
  steps: Float64Array;
  outcomes: Record<string, Float32Array>;
  /** The share of the variance that each axis holds. */
  shares: [number, number];
  /** For a query: the search's way from the query to its answer. */
  path?: Float32Array;
  answer?: Answer;
}
