// The witness: one frozen policy that can be asked about any observation.

import type { Policy } from "@elsewise/client";

export interface Witness {
  /** The policy version that it stands for, or null for an agent from outside the run. */
  version: number | null;
  ask: Policy;
  close?(): Promise<void>;
}
