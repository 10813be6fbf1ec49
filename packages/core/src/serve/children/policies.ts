// The policies that one audit or comparison names: stored in the run, offered by a producer, or sent as a file.

import type { AuditedPolicy } from "@elsewise/client";
import { type OnnxWitness, withWeights, witnessForRun } from "../../agent/index.ts";
import type { PolicySource } from "../../audit/index.ts";
import { RunReader } from "../../run/reader.ts";
import type { RunRef } from "./calls.ts";
import { noteOffer, offerFor } from "./witnesses.ts";

export class JobPolicies {
  readonly #run: RunRef;
  readonly #files: OnnxWitness[] = [];

  constructor(run: RunRef) {
    this.#run = run;
    noteOffer(run);
  }

  /** A stored policy comes first, because a producer that trains on does not answer for one version for long. */
  get newest(): number | undefined {
    return this.#run.policy ?? this.#run.witness ?? undefined;
  }

  async oldestBesides(source: PolicySource | undefined): Promise<number | undefined> {
    return (await this.#stored()).find((version) => version !== source);
  }

  /** With what sentences call it. `unnamed` is for a file that came without a name. */
  async open(
    policy?: AuditedPolicy,
    unnamed = "the agent",
  ): Promise<{ source: PolicySource; name: string } | undefined> {
    if (policy === undefined) return undefined;
    if (typeof policy === "number") {
      const offered = offerFor(this.#run)();
      const isOffered = offered?.version === policy && !(await this.#stored()).includes(policy);
      return { source: isOffered ? offered : policy, name: `policy ${policy}` };
    }
    const { onnx, weights, map, other_policy: otherPolicy, name = unnamed } = policy;
    const source = await witnessForRun(this.#run.folder, withWeights(onnx, weights), { map, otherPolicy });
    this.#files.push(source);
    return { source, name };
  }

  async close(): Promise<void> {
    await Promise.all(this.#files.map((file) => file.close()));
  }

  async #stored(): Promise<number[]> {
    return (await RunReader.open(this.#run.folder)).policies();
  }
}
