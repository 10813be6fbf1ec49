// Which policy judges a query. That depends on the run and the query, never on how far the model has got.

import { ElsewiseError } from "@elsewise/client";
import { type Agent, agentOf } from "../agent/agent.ts";
import { readerOf } from "../agent/check.ts";
import { checkWitness, storedWitness } from "../agent/onnx/witness.ts";
import type { Witness } from "../agent/witness.ts";
import { Cache } from "../library/cache.ts";
import type { Library } from "../library/library.ts";
import { policySize } from "../run/policies.ts";
import { PolicyChoice } from "../run/policy-choice.ts";
import type { RunReader } from "../run/reader.ts";

/** After a failure, a producer is left alone for this long, so that queries do not each wait for it. */
const BACK_OFF_MS = 5000;
/** Stored policies stay open while they fit in this share of the memory budget, or in so many bytes without one. */
const ROOM = { share: 0.5, usualBytes: 5e8 };
/** An open policy takes about this many times its file: the runtime holds its weights twice, and its activations. */
const BYTES_PER_FILE_BYTE = 6;

/** One that cannot be opened keeps its error, so that each query does not try again. */
type Stored = { bytes: number } & ({ witness: Witness } | { witness?: undefined; error: Error });

export class Policies {
  private readonly folder: string;
  private readonly library: Library;
  private readonly choice: PolicyChoice;
  private readonly given?: () => Witness | undefined;
  private readonly stored: Cache<Stored>;
  /** One for each witness, because searches share their calls through it. */
  private readonly agents = new WeakMap<Witness["ask"], Agent>();
  private readonly warned = new Set<number>();
  private reader?: Promise<RunReader>;
  private failedAt = -Infinity;

  constructor(folder: string, library: Library, given?: () => Witness | undefined, memoryBudget?: number) {
    this.folder = folder;
    this.library = library;
    this.choice = new PolicyChoice(folder);
    this.given = given;
    const room = memoryBudget === undefined ? ROOM.usualBytes : ROOM.share * memoryBudget;
    this.stored = new Cache<Stored>(
      room,
      ({ witness }) => witness?.close?.(),
      ({ bytes }) => bytes,
    );
  }

  /**
   * Does the work with the version that was `asked` for. By default: an agent from outside the run, else the nearest to
   * the version that `acted`, else the latest. If that one cannot be asked, no other stands in for it.
   */
  async use<T>(work: (agent?: Agent) => Promise<T>, asked?: number, acted?: number): Promise<T> {
    const chosen = await this.choose(asked, acted);
    if (typeof chosen !== "number") return work(chosen && (await this.agentFor(chosen)));
    return this.stored.use(
      chosen,
      () => this.open(chosen),
      async (stored) => {
        if (stored.witness) return work(await this.agentFor(stored.witness));
        if (asked !== undefined) throw stored.error;
        this.warnOnce(chosen, stored.error);
        return work();
      },
    );
  }

  noteFailure(): void {
    this.failedAt = performance.now();
  }

  close(): Promise<void> {
    return this.stored.close();
  }

  /** A stored policy's version, or the witness that was given. */
  private async choose(asked?: number, acted?: number): Promise<number | Witness | undefined> {
    const given = this.given?.();
    if (given?.version === null && asked === undefined) return given;
    const stored = await this.choice.stored();
    const offered = given?.version ?? undefined;
    const askable = offered === undefined || stored.includes(offered) ? stored : [...stored, offered];
    if (asked !== undefined && !askable.includes(asked)) {
      const has = askable.join(", ") || "none";
      throw new ElsewiseError("not_found", `the run does not keep policy ${asked}: it has ${has}`);
    }
    if (asked !== undefined) return stored.includes(asked) ? asked : given;
    const version = await this.choice.nearest(askable, acted);
    if (version === undefined) return undefined;
    if (stored.includes(version)) return version;
    return performance.now() - this.failedAt > BACK_OFF_MS ? given : undefined;
  }

  private async agentFor(witness: Witness): Promise<Agent> {
    await checkWitness(this.folder, witness);
    const known = this.agents.get(witness.ask);
    const agent =
      known?.version === witness.version
        ? known
        : agentOf(witness, this.library.layout, this.library.schema, () => this.openRun());
    this.agents.set(witness.ask, agent);
    return agent;
  }

  private openRun(): Promise<RunReader> {
    return (this.reader ??= readerOf(this.folder));
  }

  private warnOnce(version: number, { message }: Error): void {
    if (!this.warned.has(version))
      console.error(`warning: policy ${version} of ${this.folder} is not used: ${message}`);
    this.warned.add(version);
  }

  private async open(version: number): Promise<Stored> {
    const { folder, library } = this;
    try {
      // Searches also keep what each policy makes of the library.
      const bytes = BYTES_PER_FILE_BYTE * (await policySize(folder, version)) + library.cases.y.byteLength;
      return { bytes, witness: await storedWitness(folder, library.layout, version) };
    } catch (error) {
      return { bytes: 0, error: error as Error };
    }
  }
}
