// A study of whether explanations help people, after Celar and Byrne: its design, its screens and its results.

import * as z from "zod";

/** The id is random, and is all that a participant needs. */
export const studyIdSchema = z.string().regex(/^[0-9a-f]{32}$/, "expected 32 hexadecimal digits");

const levels = <const T extends [string, string]>(
  ...names: T
): z.ZodDefault<z.ZodArray<z.ZodEnum<{ [K in T[number]]: K }>>> =>
  z.array(z.enum(names)).min(1).max(2).default([names[0]]);

/** Participants are dealt in turn to each combination of the levels that are listed. */
export const studyDesignSchema = z.strictObject({
  /** The decision. A numeric outcome is split at its median. Defaults to the first categorical one. */
  outcome: z.string().min(1).max(256).optional(),
  task: z.enum(["predict", "decide"]).default("predict"),
  wording: levels("counterfactual", "causal"),
  names: levels("familiar", "neutral"),
  decisions: levels("true", "inverted"),
  seed: z.int().min(0).default(0),
});

export type StudyDesign = Required<z.output<typeof studyDesignSchema>>;
export type StudyCondition = { [K in "wording" | "names" | "decisions"]: StudyDesign[K][number] };

const scale = z.int().min(1).max(5);
const responseSchema = z.strictObject({
  screen: z.int().min(0),
  /** Helpfulness or confidence. */
  rating: scale.optional(),
  choice: z.int().min(0).max(3).optional(),
  ms: z.int().min(0),
});

/** With no participant this describes the study, or with `join` adds one. With one, it gives that one's next screen. */
export const participationSchema = z.strictObject({
  study: studyIdSchema,
  join: z.literal(true).optional(),
  participant: studyIdSchema.optional(),
  response: responseSchema.optional(),
});

export type Participation = z.infer<typeof participationSchema>;
export type StudyResponse = z.infer<typeof responseSchema>;

export interface StudyScreen {
  index: number;
  part: "rate" | "test" | "memory";
  practice: boolean;
  svg?: string;
  /** The agent's decision and its explanation, or what an attention check asks for. */
  decision?: string;
  text?: string;
  choices?: string[];
}

export interface StudyProgress {
  task: StudyDesign["task"];
  screens: number;
  participant?: string;
  /** Absent before joining and after the last response. */
  screen?: StudyScreen;
}

/** A mean over participants, with its standard error. NaN where there are too few. */
export interface Estimate {
  mean: number;
  error: number;
}

export interface ConditionResult extends StudyCondition {
  started: number;
  finished: number;
  /** Those who finished and passed all three checks. The estimates are theirs alone. */
  included: number;
  accuracy: Estimate;
  helpfulness: Estimate;
  confidence: Estimate;
}

export interface StudyInfo {
  id: string;
  created: number;
  closed: boolean;
  design: StudyDesign;
  results: ConditionResult[];
}
