// What an audit or a comparison finds: a sentence, its evidence, and steps to open.

import * as z from "zod";

const whole = z.int().min(0);

/** Findings that cost the same are listed in this order. */
export const FINDING_KINDS = [
  // An audit's
  ...["loss", "failure", "reliance", "ignored", "critic", "confidence"],
  // A comparison's
  ...["difference", "split", "drivers", "onset"],
] as const;

export type FindingKind = (typeof FINDING_KINDS)[number];

/** A region of the observations: the lowest and highest value of some features, with null for no bound. */
export const whenSchema = z.record(z.string(), z.tuple([z.number().nullable(), z.number().nullable()]));

export type When = z.infer<typeof whenSchema>;

export const measureSchema = z.object({
  /** What was measured, in lower case: "return gained an episode". */
  name: z.string(),
  value: z.number(),
  /** At 95%. */
  interval: z.tuple([z.number(), z.number()]).optional(),
  /** How many episodes it was measured on. */
  episodes: whole.optional(),
  /** The value is a share, from 0 to 1. */
  share: z.boolean().optional(),
});

export type Measure = z.infer<typeof measureSchema>;

/** The simulator, brought to the recorded step `from` and given these actions, plays one future. */
export const futureSchema = z.object({
  title: z.string(),
  path: z.object({ from: whole, actions: z.array(z.unknown()) }),
  /** From that step on. */
  return: z.number(),
});

export type PlayedFuture = z.infer<typeof futureSchema>;

export const findingSchema = z.object({
  kind: z.enum(FINDING_KINDS),
  text: z.string(),
  when: whenSchema.optional(),
  /** The return that it costs in a mean episode, by which findings are ranked. It is 0 for one that only describes. */
  cost: z.number().min(0),
  /** Played out in the `simulator`, counted in the `recording` or the agent's answers, or else only an `estimate`. */
  basis: z.enum(["simulator", "recording", "estimate"]),
  evidence: z.array(measureSchema),
  /** Steps of the run that show it, the most telling first. */
  steps: z.array(whole),
  /** The version that it is about. Null for an agent from outside the run, and where no policy was asked. */
  policy_version: whole.nullish(),
  futures: z.tuple([futureSchema, futureSchema]).optional(),
  /** What is particular to its kind, as JSON: enough to show it, and to test it again on another policy. */
  details: z.record(z.string(), z.unknown()).optional(),
});

export type Finding = z.infer<typeof findingSchema>;

/** Whether the finding says enough to make a check of it. */
export function canBeChecked({ details = {} }: Finding): boolean {
  const { examples, episodes, inputs, inside, instead } = details;
  return (
    instead !== undefined || [examples, episodes, inputs, inside].some((list) => Array.isArray(list) && list.length > 0)
  );
}

export interface Report {
  /** The most costly first. None is a good answer. */
  findings: Finding[];
  /** What could not be examined and why, in sentences, so that silence is not taken for health. */
  notes: string[];
}
