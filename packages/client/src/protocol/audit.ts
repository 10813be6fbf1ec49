// Audits and comparisons as a server runs them: what to ask for, and what comes back.

import * as z from "zod";
import { findingSchema, type Report } from "../finding.ts";

const sentence = z.string().max(10_000);

/** An ONNX file from outside the run. `weights` has the bytes of each further file that it names. */
export const onnxFileShape = {
  onnx: z.instanceof(Uint8Array),
  weights: z.record(z.string(), z.instanceof(Uint8Array)).default({}),
  map: z.record(z.string(), z.string()).default({}),
  other_policy: z.boolean().default(false),
};

/** A version of the run's, or a file with what sentences call it. */
const policySchema = z.union([z.uint32(), z.strictObject({ ...onnxFileShape, name: z.string().max(256).optional() })]);

const auditShape = { agent: policySchema.optional(), seed: z.uint32().default(0) };

export const auditJobSchemas = {
  audit: z.strictObject({ topic: z.literal("audit"), ...auditShape }),
  compare: z.strictObject({ topic: z.literal("compare"), ...auditShape, against: policySchema.optional() }),
};

type JobSchema = (typeof auditJobSchemas)[keyof typeof auditJobSchemas];
export type AuditJob = z.output<JobSchema>;
export type AuditRequest = z.input<JobSchema>;
export type AuditedPolicy = z.output<typeof policySchema>;

/** A report that says what it is about. */
export interface TitledReport extends Report {
  /** "Audit of policy 3 in lander". */
  title: string;
  /** The simulator's name, if one was used. */
  simulator: string | null;
}

/** The last event has the `result`. */
export interface AuditEvent<Result = TitledReport> {
  /** From 0 to 1. */
  share: number;
  /** What is being examined. */
  title: string;
  result?: Result;
}

/** The views that the audit's process answers. */
export const auditViewSchemas = {
  report: z.strictObject({
    title: sentence,
    simulator: z.string().max(256).nullish(),
    findings: z.array(findingSchema).max(256),
    notes: z.array(sentence).max(256),
  }),
};

export interface AuditViewReplies {
  report: { html: string };
}
