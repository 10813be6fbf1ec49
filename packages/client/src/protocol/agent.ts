// Who a producer records, so that separate agents get separate runs and a resumed one finds its own.

import * as z from "zod";

const id = z.string().min(1).max(256);

/** A few of the agent's weights: always the same ones, for one architecture. */
export const fingerprintSchema = z.array(z.number()).min(1).max(1024);

export const agentSchema = z.strictObject({
  /** Producers with the same id share a run, and one count of policy versions. */
  id,
  /** The agent whose run this one carries on, or `true` for whichever had the name last. */
  resumes: z.union([id, z.literal(true)]).optional(),
  /** Of the weights that it starts with. */
  fingerprint: fingerprintSchema.optional(),
});

export type AgentIdentity = z.infer<typeof agentSchema>;
