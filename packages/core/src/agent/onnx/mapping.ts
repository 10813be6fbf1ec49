// How an ONNX file's inputs and outputs correspond to a run's observations and an agent's raw outputs.

import { OUTPUT_NAMES, parse } from "@elsewise/client";
import * as z from "zod";
import { loading } from "./errors.ts";
import { encodeField, entriesOf, fieldsOf } from "./proto.ts";

const index = z.int().min(0);
const span = z.tuple([index, index]);
const numbers = z.array(z.number().nullable());

const feedSchema = z.object({
  input: z.string(),
  /** `null` stands for the number of rows. */
  shape: numbers,
  from: z.enum(["observation", "mask", "zeros", "state"]),
  /** For a state: the output that is its next value. */
  next: z.string().optional(),
  /** The leaves of the observation that it takes, side by side. */
  leaves: z.array(index).optional(),
  /** Only these of their columns, or of the whole state's. */
  columns: span.optional(),
  /** Categories become one flag for each class, as `gymnasium.spaces.flatten` has them. */
  oneHot: z.boolean().optional(),
  /** The recording has the channels last and the file first, or the reverse. */
  channels: z.enum(["first", "last"]).optional(),
  /** Bytes become numbers from 0 to 1. */
  scaled: z.boolean().optional(),
});

/** These tensors side by side, or only some of their columns. */
const sourceSchema = z.object({ tensors: z.array(z.string()).min(1), columns: span.optional() });

export const ROLES = [...OUTPUT_NAMES, "action", "log_std"] as const;

const readingSchema = z.object({
  sources: z.partialRecord(z.enum(ROLES), sourceSchema),
  /** How the mean reaches the action's bounds: it is clipped to them, scaled from [−1, 1], or scaled after a tanh. */
  squash: z.object({ by: z.enum(["clip", "unit", "tanh"]), low: numbers, high: numbers }).optional(),
  /** For a critic that was trained on normalised returns. */
  valueUnits: z.object({ scale: z.number(), shift: z.number() }).optional(),
});

const mappingSchema = z.object({ feeds: z.array(feedSchema), reading: readingSchema });

export type Feed = z.infer<typeof feedSchema>;
export type Role = (typeof ROLES)[number];
export type Source = z.infer<typeof sourceSchema>;
export type Reading = z.infer<typeof readingSchema>;
export type Squash = NonNullable<Reading["squash"]>;
export type Mapping = z.infer<typeof mappingSchema>;

/** What the user says that some of the file's inputs and outputs are, by their names. */
export type UserMap = Record<string, string>;

export const HOW_TO_MAP = "--agent-map NAME=ROLE (in Python, map={NAME: ROLE})";

const MODEL_METADATA = 14;
const KEY = "elsewise.mapping";

/** The model with its mapping in its metadata, so that a stored policy is always read as it was when it was checked. */
export function withMapping(model: Uint8Array, mapping: Mapping): Uint8Array {
  const kept = fieldsOf(model).filter((field) => !entriesOf([field], MODEL_METADATA).has(KEY));
  const entry = encodeField(MODEL_METADATA, encodeField(1, KEY), encodeField(2, JSON.stringify(mapping)));
  return Buffer.concat([...kept.map(({ whole }) => whole), entry]);
}

export function mappingIn(model: Uint8Array): Mapping | undefined {
  return loading(() => {
    const text = entriesOf(fieldsOf(model), MODEL_METADATA).get(KEY);
    return text === undefined ? undefined : parse(mappingSchema, JSON.parse(text), "the policy's mapping");
  });
}
