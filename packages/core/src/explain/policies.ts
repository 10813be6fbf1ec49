// Which policy judges a query. That depends on the run and the query, never on how far the model has got.

import { ElsewiseError } from "@elsewise/client";
import { type Agent, agentOf } from "../agent/agent.ts";
import { readerOf } from "../agent/check.ts";
import { checkWitness, storedWitness } from "../agent/onnx/witness.ts";
import type { Witness } from "../agent/witness.ts";
import type { Library } from "../library/library.ts";
import { PolicyChoice } from "../run/policy-choice.ts";
import type { RunReader } from "../run/reader.ts";

/** After a failure, a producer is left alone for this long, so that queries do not each wait for it. */
const BACK_OFF_MS = 5000;

export class Policies {
  private readonly folder: string;
  private readonly library: Library;
  private readonly choice: PolicyChoice;
  private readonly given?: () => Witness | undefined;
  private readonly stored = new Map<number, Promise<Witness>>();
  /** One for each witness, because searches share their calls through it. */
  private readonly agents = new WeakMap<Witness["ask"], Agent>();
  private readonly warned = new Set<number>();
  private reader?: Promise<RunReader>;
  private failedAt = -Infinity;

  constructor(folder: string, library: Library, given?: () => Witness | undefined) {
    this.folder = folder;
    this.library = library;
    this.choice = new PolicyChoice(folder);
    this.given = given;
  }

  /**
   * The version that was `asked` for. By default: an agent from outside the run, else the nearest to the version that
   * `acted`, else the latest. If that one cannot be asked, no other stands in for it.
   */
  async choose(asked?: number, acted?: number): Promise<Agent | undefined> {
    const witness = await this.witnessFor(asked, acted);
    if (!witness) return undefined;
    await checkWitness(this.folder, witness);
    const known = this.agents.get(witness.ask);
    const agent =
      known?.version === witness.version
        ? known
        : agentOf(witness, this.library.layout, this.library.schema, () => this.openRun());
    this.agents.set(witness.ask, agent);
    return agent;
  }

  noteFailure(): void {
    this.failedAt = performance.now();
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.stored.values()].map(async (witness) => (await witness).close?.()));
  }

  private async witnessFor(asked?: number, acted?: number): Promise<Witness | undefined> {
    const given = this.given?.();
    if (given?.version === null && asked === undefined) return given;
    const stored = await this.choice.stored();
    const offered = given?.version ?? undefined;
    const askable = offered === undefined || stored.includes(offered) ? stored : [...stored, offered];
    if (asked !== undefined && !askable.includes(asked)) {
      const has = askable.join(", ") || "none";
      throw new ElsewiseError("not_found", `the run does not keep policy ${asked}: it has ${has}`);
    }
    if (asked !== undefined) return stored.includes(asked) ? this.open(asked) : given;
    const version = await this.choice.nearest(askable, acted);
    if (version === undefined) return undefined;
    if (stored.includes(version)) return this.open(version).catch((error) => this.warnOnce(version, error));
    return performance.now() - this.failedAt > BACK_OFF_MS ? given : undefined;
  }

  private openRun(): Promise<RunReader> {
    return (this.reader ??= readerOf(this.folder));
  }

  private warnOnce(version: number, { message }: Error): undefined {
    if (!this.warned.has(version))
      console.error(`warning: policy ${version} of ${this.folder} is not used: ${message}`);
    this.warned.add(version);
  }

  private open(version: number): Promise<Witness> {
    const witness = this.stored.get(version) ?? storedWitness(this.folder, this.library.layout, version);
    this.stored.set(version, witness);
    return witness;
  }
}
