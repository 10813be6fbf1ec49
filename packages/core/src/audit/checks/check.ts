// A check: a finding's tests, with all that they need to be run on another policy. Users commit these, so what a
// released version of the format holds must stay readable.

import { FINDING_KINDS, specSchema, whenSchema } from "@elsewise/client";
import * as z from "zod";
import { inputSchema } from "../../kinds/inputs.ts";
import { startSchema } from "../../simulator/starts.ts";

export const CHECK_FORMAT = "elsewise check";
export const CHECK_VERSION = 1;

const MOST_EPISODES = 1000;
const action = z.array(z.number());
const sign = z.union([z.literal(1), z.literal(-1)]);
const inputs = z.array(inputSchema).min(1);
const drivers = z.array(z.object({ name: z.string(), share: z.number(), sign: z.number() }));
/** What is measured must be at most the one, or more than the other. */
const bound = { at_most: z.number().optional(), above: z.number().optional() };

/** These ask the policy about the check's own observations. Their lists have an entry for each clip's last row. */
const askedSchema = z.discriminatedUnion("measure", [
  z.object({
    measure: z.literal("faulty actions"),
    examples: z.array(z.object({ action, better: action.optional() })).min(1),
    /** Only an action of which it is this sure counts. */
    confidence: z.number().optional(),
    ...bound,
  }),
  z.object({ measure: z.literal("effect"), inputs, on: z.enum(["action", "choice"]), ...bound }),
  z.object({ measure: z.literal("shift"), inputs, outcome: z.string(), drivers, unlike: drivers.optional(), ...bound }),
  z.object({
    measure: z.literal("recorded value error"),
    /** The first `inside` are from the region, and the rest set the values' units. */
    returns: z.array(z.number()),
    inside: z.int().min(1),
    sign,
    ...bound,
  }),
]);

/** These let the policy play in the simulator. */
const playedSchema = z.discriminatedUnion("measure", [
  z.object({ measure: z.literal("gain"), when: whenSchema, instead: z.record(z.string(), z.unknown()), ...bound }),
  z.object({
    measure: z.literal("failures"),
    episodes: z
      .array(z.object({ start: startSchema, enough: z.number() }))
      .min(1)
      .max(MOST_EPISODES),
    ...bound,
  }),
  z.object({ measure: z.literal("return lost"), inputs, horizon: z.int().min(1).optional(), ...bound }),
  z.object({ measure: z.literal("value error"), when: whenSchema, gamma: z.number().min(0).max(1), sign, ...bound }),
  z.object({
    measure: z.literal("misplaced confidence"),
    when: whenSchema,
    horizon: z.int().min(1),
    penalty: z.number().optional(),
    ...bound,
  }),
]);

export const checkSchema = z.object({
  format: z.literal(CHECK_FORMAT),
  version: z.literal(CHECK_VERSION),
  /** The finding that it was made from. */
  kind: z.enum(FINDING_KINDS),
  finding: z.string(),
  asked: askedSchema.optional(),
  played: playedSchema.optional(),
  /** `asked` only stands in for `played`, and is left out where that can be run. */
  asked_is_estimate: z.boolean(),
  spec: specSchema,
  /** How episodes are started, but for their seeds, how long they may last, and whether the agent is given masks. */
  episodes: z.object({ start: startSchema, longest: z.int().min(1), masked: z.boolean() }),
  /** The length of each clip. Each leaf's rows, and the masks, are little-endian bytes, deflated, in base64. */
  sample: z.object({ clips: z.array(z.int().min(1)), observations: z.array(z.string()), masks: z.string().optional() }),
});

export type Check = z.infer<typeof checkSchema>;
export type AskedTest = z.infer<typeof askedSchema>;
export type PlayedTest = z.infer<typeof playedSchema>;

/** What a test measured. No `value` means that the policy never gets to where the finding was. */
export interface Measured {
  /** In lower case, as a finding's evidence has it. */
  name: string;
  value?: number;
  interval?: [number, number];
  episodes?: number;
  share?: boolean;
}
