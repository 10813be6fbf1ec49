// Checks what a producer says that its run is about.

import { ARRAYS, type DType, layoutOf, type Space } from "@elsewise/gym";
import * as z from "zod";
import type { RunSpec } from "../steps.ts";
import { LIMITS } from "./limits.ts";

const text = z.string().max(1024);
const name = z.string().min(1).max(256);
const labels = z.record(z.string(), text).optional();
const whole = z.int().min(0);
const size = z.int().min(1);
const shape = z.array(size).max(8);
const channels = z.enum(["first", "last"]).optional();

const words = z
  .strictObject({
    more: text,
    less: text,
    lessPositive: text,
    lessNegative: text,
    high: text,
    low: text,
    thing: text,
    things: z.record(text, text),
    noun: text,
    player: z.boolean(),
    playerId: z.int(),
    adjective: z.boolean(),
    playerAt: z.tuple([whole, whole]),
    transposed: z.boolean(),
  })
  .partial();
const features = z
  .array(
    z.strictObject({
      name,
      categorical: z.boolean().optional(),
      labels,
      words: words.optional(),
      age: whole.optional(),
    }),
  )
  .optional();

// Infinity would become null in run.json anyway, so the two are made equal from the start.
const bound = z.union([z.number(), z.null(), z.literal([Infinity, -Infinity]).transform(() => null)]);
const bounds = z.union([bound, z.array(bound)]).optional();

const anySpace: z.ZodType<Space> = z.lazy(() =>
  z.discriminatedUnion(
    "type",
    [
      z.strictObject({
        type: z.literal("Box"),
        shape,
        dtype: z.enum(Object.keys(ARRAYS) as DType[]),
        low: bounds,
        high: bounds,
        channels,
        features,
      }),
      z.strictObject({ type: z.literal("Discrete"), n: size, start: z.int().optional(), features }),
      z.strictObject({
        type: z.literal("MultiDiscrete"),
        nvec: z.array(size).min(1),
        start: z.array(z.int()).optional(),
        shape: shape.optional(),
        channels,
        features,
      }),
      z.strictObject({ type: z.literal("MultiBinary"), shape, channels, features }),
      z.strictObject({
        type: z.literal("Dict"),
        entries: z
          .array(z.tuple([name, anySpace]))
          .min(1)
          .refine((entries) => new Map(entries).size === entries.length, "a Dict repeats a key"),
      }),
      z.strictObject({ type: z.literal("Tuple"), spaces: z.array(anySpace).min(1) }),
    ],
    { error: "this space is not supported; use Box, Discrete, MultiDiscrete, MultiBinary, Dict or Tuple" },
  ),
);

export const spaceSchema = anySpace.superRefine((space, context) => {
  const fault = faultOf(space);
  if (fault) context.addIssue({ code: "custom", message: fault });
});

/** Sizes are checked from the shapes alone, before anything is allocated for them. */
function faultOf(space: Space): string | undefined {
  let [elements, named] = [0, 0];
  const visit = (inner: Space): string | undefined => {
    if (inner.type === "Dict") return inner.entries.map(([, part]) => visit(part)).find(Boolean);
    if (inner.type === "Tuple") return inner.spaces.map(visit).find(Boolean);
    if (inner.type === "Discrete") return void (elements++, named++);
    const dimensions = inner.type === "MultiDiscrete" ? (inner.shape ?? [inner.nvec.length]) : inner.shape;
    const count = dimensions.reduce((product, length) => product * length, 1);
    elements += count;
    named += count / cellsOf(inner, dimensions);
    const lists = inner.type === "Box" ? [inner.low, inner.high] : "nvec" in inner ? [inner.nvec, inner.start] : [];
    const misfit = lists.find((list) => Array.isArray(list) && list.length !== count) as unknown[] | undefined;
    return misfit && `a ${inner.type} of ${count} elements has a list of ${misfit.length} bounds`;
  };
  const fault = visit(space);
  if (elements > LIMITS.observation_elements) {
    return `a space may have ${LIMITS.observation_elements} elements, but has ${elements}`;
  }
  if (named > LIMITS.observation_features) {
    return `a space may have ${LIMITS.observation_features} features and layers, but has ${named}`;
  }
  try {
    layoutOf(space);
    return fault;
  } catch (error) {
    return (error as Error).message;
  }
}

/** How many elements share one name: the cells of a grid, or 1 in a vector. */
function cellsOf(space: Space & { channels?: string }, dimensions: number[]): number {
  const floats = space.type === "Box" && space.dtype.startsWith("float");
  if (dimensions.length < 2 || (dimensions.length === 2 && floats && !space.channels)) return 1;
  const [height, width] = dimensions.slice(dimensions.length > 2 && space.channels !== "first" ? -3 : -2);
  return height * width;
}

export const specSchema: z.ZodType<RunSpec> = z.strictObject({
  env_id: name.optional(),
  observation_space: spaceSchema,
  action_space: spaceSchema.optional(),
  outcomes: z
    .array(z.strictObject({ name, categorical: z.boolean().optional(), labels }))
    .max(LIMITS.custom_outcomes)
    .optional(),
  gamma: z.number().min(0).max(1).optional(),
  policy_kind: z.enum(["recurrent", "multi-agent"]).optional(),
  team: name.optional(),
});

/** A run's name is one folder's name, so it cannot lead anywhere else. */
export const runNameSchema = z
  .string()
  .regex(/^[^./\\\p{Cc}\p{Cs}][^/\\\p{Cc}\p{Cs}]*$/u, "a run's name needs text with no slash and no leading dot")
  .refine((run) => new TextEncoder().encode(run).length <= 200, "a run's name may have 200 bytes");
