// Which policy judges a query.

import { ElsewiseError } from "@elsewise/client";
import { type Agent, agentOf } from "../agent/agent.ts";
import { checkWitness, storedWitness } from "../agent/onnx/witness.ts";
import type { Witness } from "../agent/witness.ts";
import type { Library } from "../library/library.ts";
import { listPolicies } from "../run/policies.ts";

/** After a failure, a producer is left alone for this long, so that queries do not each wait for it. */
const BACK_OFF_MS = 5000;

export class Policies {
  private readonly folder: string;
  private readonly library: Library;
  private readonly preferred: number | null;
  private readonly given?: () => Witness | undefined;
  private readonly stored = new Map<number, Promise<Witness>>();
  /** One for each witness, because searches share their calls through it. */
  private readonly agents = new WeakMap<Witness["ask"], Agent>();
  private versions?: Promise<number[]>;
  private failedAt = -Infinity;

  constructor(folder: string, library: Library, preferred: number | null, given?: () => Witness | undefined) {
    this.folder = folder;
    this.library = library;
    this.preferred = preferred;
    this.given = given;
  }

  /**
   * The version that was asked for. By default: an agent from outside the run, else the preferred policy, else the
   * latest that the run keeps, else a producer that answers for its own.
   */
  async choose(asked: number | undefined): Promise<Agent | undefined> {
    const witness = await this.witnessFor(asked);
    if (!witness) return undefined;
    await checkWitness(this.folder, witness);
    const known = this.agents.get(witness.ask);
    const agent =
      known?.version === witness.version ? known : agentOf(witness, this.library.layout, this.library.schema);
    this.agents.set(witness.ask, agent);
    return agent;
  }

  private async witnessFor(asked: number | undefined): Promise<Witness | undefined> {
    const given = this.given?.();
    if (given && given.version === (asked ?? null)) return given;
    if (asked !== undefined) this.forgetVersions();
    const versions = await (this.versions ??= listPolicies(this.folder));
    if (asked !== undefined && !versions.includes(asked)) {
      throw new ElsewiseError(
        "not_found",
        `the run does not keep policy ${asked}: it has ${versions.join(", ") || "none"}`,
      );
    }
    if (asked !== undefined) return this.open(asked);
    const version = versions.find((kept) => kept === this.preferred) ?? versions.at(-1);
    const stored = version === undefined ? undefined : await this.open(version).catch(() => undefined);
    return stored ?? (performance.now() - this.failedAt > BACK_OFF_MS ? given : undefined);
  }

  /** Looks again, at the next query, for which policies the run keeps. */
  forgetVersions(): void {
    this.versions = undefined;
  }

  noteFailure(): void {
    this.failedAt = performance.now();
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.stored.values()].map(async (witness) => (await witness).close?.()));
  }

  private open(version: number): Promise<Witness> {
    const witness = this.stored.get(version) ?? storedWitness(this.folder, this.library.layout, version);
    this.stored.set(version, witness);
    return witness;
  }
}
