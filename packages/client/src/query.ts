// A question: the same object in a queries file, in both clients and on the wire.

import * as z from "zod";

/** The methods that need no simulator. */
export const METHODS = ["auto", "nun", "interpolation", "gradient", "gravitational"] as const;
export const ALL_METHODS = [...METHODS, "rewind"] as const;
export type MethodName = (typeof ALL_METHODS)[number];

const name = z.string().min(1).max(256);
const span = z.tuple([z.int().min(0), z.int().min(0)]);

export const goalSchema = z
  .strictObject({
    outcome: name,
    /** `up`, `down` and `steady` are for numeric outcomes; `change` and `steady` for categorical ones. */
    direction: z.enum(["up", "down", "steady", "change"]).optional(),
    /** How far up or down, in the outcome's own units. */
    by: z.number().positive().optional(),
    /** A level to go up or down past, in place of `by`. */
    past: z.number().optional(),
    /** How far a steady outcome may stray. */
    within: z.number().positive().optional(),
    /** The class that a categorical outcome must take: its id or its label. */
    to: z.union([z.number(), name]).optional(),
  })
  .superRefine(({ direction, by, past, within, to }, context) => {
    const moves = direction === "up" || direction === "down";
    const fault =
      (direction === undefined && to === undefined && 'a goal needs "direction" or "to"') ||
      (to !== undefined && (direction ?? "change") !== "change" && `"to" does not go with direction "${direction}"`) ||
      (by !== undefined && past !== undefined && 'a goal takes "by" or "past", not both') ||
      ((by ?? past) !== undefined && !moves && '"by" and "past" need direction "up" or "down"') ||
      (within !== undefined && direction !== "steady" && '"within" needs direction "steady"');
    if (fault) context.addIssue({ code: "custom", message: fault });
  });

/** Cells of a grid. Both ends of a span are included; what is left out covers everything. */
const regionSchema = z.strictObject({ layer: name.optional(), rows: span.optional(), columns: span.optional() });

/** Everything about a question but the moment that it asks about. */
export const questionSchema = z.strictObject({
  goals: z.array(goalSchema).min(1).max(32),
  /** Features, layers or parts of a Dict by name, and regions. */
  freeze: z.array(z.union([name, regionSchema])).optional(),
  /** `[low, high]` by name; `null` leaves a side open. */
  ranges: z.record(name, z.tuple([z.number().nullable(), z.number().nullable()])).optional(),
  one_way: z.record(name, z.enum(["up", "down"])).optional(),
  /** The most elements of the observation that may differ. */
  max_changes: z.int().min(0).optional(),
  /** How many answers to look for, each changing something else. */
  count: z.int().min(1).max(16).optional(),
  method: z.enum(ALL_METHODS).optional(),
  /** The method as published: judged by its heads alone, with no last stage. */
  raw: z.boolean().optional(),
  /** Weights of the method's objective terms, by name. */
  weights: z.record(name, z.number().min(0)).optional(),
  /** For `gravitational`: a sensible observation in the target region. */
  toward: z.unknown().optional(),
  /** The version of the policy to ask. Defaults to the nearest to the one that took the step, or else to the latest. */
  policy: z.int().min(0).optional(),
  /** Lets the agent play on in the simulator, from each counterfactual and from the actual moment. */
  consequences: z.boolean().optional(),
  style: z.enum(["counterfactual", "causal", "adaptive"]).optional(),
  seed: z.int().min(0).optional(),
  timeout_ms: z.int().min(1).max(600_000).optional(),
});

export const querySchema = questionSchema
  .extend({ step: z.int().min(0).optional(), observation: z.unknown().optional() })
  .refine(({ step, observation }) => (step === undefined) !== (observation === undefined), {
    message: 'a query needs either "step" or "observation"',
  });

export type Goal = z.infer<typeof goalSchema>;
export type Region = z.infer<typeof regionSchema>;
export type Question = z.infer<typeof questionSchema>;
export type Query = z.infer<typeof querySchema>;

/** Something that a question freezes, in words: "pole angle", or "wall in rows 0–3, column 5". */
export function frozenText(item: string | Region): string {
  if (typeof item === "string") return item;
  const spanText = (noun: string, [first, last]: [number, number]): string =>
    first === last ? `${noun} ${first}` : `${noun}s ${first}–${last}`;
  const { layer, rows, columns } = item;
  const place = [rows && spanText("row", rows), columns && spanText("column", columns)].filter(Boolean).join(", ");
  return [layer, place].filter(Boolean).join(" in ") || "every cell";
}
