// Every message that a client may send.

import type { NumericArray } from "@elsewise/gym";
import * as z from "zod";
import { questionSchema } from "../query.ts";
import { anyQuerySchema } from "../rescue.ts";
import { OUTPUT_NAMES } from "../steps.ts";
import { agentSchema, fingerprintSchema } from "./agent.ts";
import { REMOTE_PARTS } from "./adapter.ts";
import { auditJobSchemas, onnxFileShape } from "./audit.ts";
import { LIMITS } from "./limits.ts";
import { runNameSchema as run, specSchema } from "./spec.ts";

export const PROTOCOL_VERSION = 1;

const whole = z.int().min(0);
const id = whole;
const version = z.uint32();
const name = z.string().min(1).max(256);
const wait = z.boolean().optional();

const tensor = z.custom<NumericArray>(ArrayBuffer.isView, "expected a tensor");
/** The most numbers in the state of a witness with memory. */
const MOST_MEMORY = 2 ** 20;
const outputs = z.partialRecord(z.enum(OUTPUT_NAMES), tensor);

/** Columns may come in any element type. The server fits them to the run. */
const batchSchema = z.strictObject({
  count: z.int().min(1).max(LIMITS.batch_steps),
  observations: z.array(tensor),
  actions: tensor.optional(),
  rewards: tensor.optional(),
  terminations: tensor,
  truncations: tensor,
  episodes: tensor,
  times: tensor,
  policies: tensor,
  seeds: tensor.optional(),
  starts: z.array(z.string().max(65_536).nullable()).optional(),
  turns: z.array(z.string().max(4096).nullable()).optional(),
  outputs: outputs.default({}),
  custom: z.record(name, tensor).default({}),
  captions: z.array(z.string().max(4096).nullable()).optional(),
  finals: z.strictObject({ rows: tensor, observations: z.array(tensor) }).optional(),
});

const conditionSchema = z
  .strictObject({
    outcome: name,
    above: z.number().optional(),
    below: z.number().optional(),
    equals: z.number().optional(),
  })
  .refine(({ above, below, equals }) => (above ?? below ?? equals) !== undefined, {
    message: 'a condition needs "above", "below" or "equals"',
  });

const subscribe = { type: z.literal("subscribe"), id };
const subscribeSchema = z.discriminatedUnion("topic", [
  z.strictObject({ ...subscribe, topic: z.literal("runs") }),
  z.strictObject({ ...subscribe, topic: z.literal("training"), run }),
  z.strictObject({ ...subscribe, topic: z.literal("adapter"), run, parts: z.array(z.enum(REMOTE_PARTS)) }),
  z.strictObject({
    ...subscribe,
    topic: z.literal("simulator"),
    run,
    name,
    workers: z.int().min(1).max(1024).default(1),
  }),
  z.strictObject({ ...subscribe, topic: z.literal("steps"), run, observations: z.boolean().optional() }),
  z.strictObject({
    ...subscribe,
    topic: z.literal("answers"),
    run,
    when: conditionSchema.optional(),
    question: questionSchema,
    every_ms: z.int().min(10).max(86_400_000).default(1000),
  }),
  auditJobSchemas.audit.extend({ ...subscribe, run }),
  auditJobSchemas.compare.extend({ ...subscribe, run }),
  auditJobSchemas.check.extend({ ...subscribe, run }),
]);

export const requestSchema = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("open"),
    id,
    run,
    producer: name,
    agent: agentSchema.optional(),
    spec: specSchema.optional(),
    budget: z.number().positive().optional(),
  }),
  z.strictObject({ type: z.literal("steps"), seq: z.int().min(1), dropped: whole.default(0), steps: batchSchema }),
  z.strictObject({ type: z.literal("policy"), id, version, onnx: z.instanceof(Uint8Array) }),
  z.strictObject({ type: z.literal("offer"), id, version, memory: z.int().min(1).max(MOST_MEMORY).optional() }),
  z.strictObject({ type: z.literal("fingerprint"), id, fingerprint: fingerprintSchema }),
  z.strictObject({
    type: z.literal("outputs"),
    call: id,
    outputs: outputs.optional(),
    states: tensor.optional(),
    error: z.string().optional(),
  }),
  z.strictObject({
    type: z.literal("adapted"),
    call: id,
    results: z.array(z.unknown()).optional(),
    error: z.string().optional(),
  }),
  z.strictObject({
    type: z.literal("simulated"),
    worker: name,
    bytes: z.instanceof(Uint8Array).optional(),
    gone: z.string().max(4096).optional(),
  }),
  z.strictObject({ type: z.literal("finish"), id, dropped: whole.default(0), interrupted: z.boolean().optional() }),
  z.strictObject({ type: z.literal("pause"), id }),
  z.strictObject({ type: z.literal("runs"), id }),
  z.strictObject({ type: z.literal("explain"), id, run, query: anyQuerySchema, wait }),
  z.strictObject({
    type: z.literal("assess"),
    id,
    run,
    observation: z.unknown(),
    policy: version.optional(),
    step: whole.optional(),
    wait,
  }),
  z.strictObject({ type: z.literal("check"), id, run, ...onnxFileShape }),
  z.strictObject({ type: z.literal("view"), id, run, name, params: z.unknown().optional() }),
  z.strictObject({ type: z.literal("cancel"), id }),
  subscribeSchema,
]);

/** A client's message, as the server holds it once it is checked. */
export type ClientMessage<T = string> = Extract<z.output<typeof requestSchema>, { type: T }>;
export type Batch = z.output<typeof batchSchema>;
export type Condition = z.infer<typeof conditionSchema>;
