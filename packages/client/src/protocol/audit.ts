// Audits, comparisons and checks as a server runs them: what to ask for, and what comes back.

import * as z from "zod";
import { type FindingKind, findingSchema, type Measure, type Report } from "../finding.ts";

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
  check: z.strictObject({
    topic: z.literal("check"),
    agent: policySchema.optional(),
    /** Each check's file, and what results call it. */
    checks: z
      .array(z.strictObject({ name: z.string().max(4096), text: z.string() }))
      .min(1)
      .max(4096),
  }),
};

type JobSchema = (typeof auditJobSchemas)[keyof typeof auditJobSchemas];
export type AuditJob = z.output<JobSchema>;
export type CheckRequest = z.input<typeof auditJobSchemas.check>;
export type AuditRequest = Exclude<z.input<JobSchema>, CheckRequest>;
export type AuditedPolicy = z.output<typeof policySchema>;

/** A report that says what it is about. */
export interface TitledReport extends Report {
  /** "Audit of policy 3 in lander". */
  title: string;
  /** The simulator's name, if one was used. */
  simulator: string | null;
}

export interface CheckResult {
  name: string;
  kind: FindingKind;
  /** The sentence of the finding that the check was made from. */
  finding: string;
  holds: boolean;
  /** Played in the `simulator`, asked of the `agent`, or asked only as an `estimate` of what playing would show. */
  basis: "simulator" | "agent" | "estimate";
  text: string;
  /** No `value` means that the policy never gets to where the finding was. */
  measures: (Omit<Measure, "value"> & { value?: number; at_most?: number; above?: number; holds: boolean })[];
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
  scene: z.strictObject({ step: z.int().min(0) }),
  check: z.strictObject({ finding: findingSchema, keep: z.boolean().default(false) }),
};

export interface AuditViewReplies {
  /** A check's file, with a name that no other check has. */
  check: { name: string; text: string };
  report: { html: string };
  /** The simulator's rendering of a step as a `data:` address, or null if there is none. */
  scene: { address: string | null };
}
