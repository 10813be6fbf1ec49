// The part of a writer that keeps agents apart: it admits them, numbers their policies, and stores those for good.

import { type AgentIdentity, ElsewiseError } from "@elsewise/client";
import { extend, readTrail, type Trail, writeTrail } from "./fingerprints.ts";
import type { Ledger, Origin } from "./ledger.ts";
import type { Lock } from "./lock.ts";
import { listPolicies, policyBytes, storedPolicy, storePolicy } from "./policies.ts";
import { RunReader } from "./reader.ts";
import { UNNAMED, Versions } from "./versions.ts";

/** Whose own version a number is. */
export type Author = Pick<Origin, "producer" | "agent">;

const TRAIL_MS = 2000;
/** A producer's versions never fall, so the highest in a run of the first release is among its last steps. */
const RECENT_STEPS = 2 ** 16;

export class PolicyWriter {
  readonly versions: Versions;
  /** The size of the policies on disk. */
  bytes = 0;
  /** The fingerprints so far. Those on disk may be a moment behind. */
  trail: Trail;
  readonly #folder: string;
  readonly #lock: Lock;
  readonly #unwritten = new Map<number, Uint8Array>();
  #writes: Promise<unknown> = Promise.resolve();
  #trailTimer?: NodeJS.Timeout;

  static async open(folder: string, lock: Lock, ledger: Ledger): Promise<PolicyWriter> {
    const writer = new PolicyWriter(folder, lock, await Versions.read(folder), await readTrail(folder));
    ledger.policy ??= await highestRecorded(folder);
    writer.versions.highest = Math.max(writer.versions.highest, ledger.policy, ...(await listPolicies(folder)));
    writer.bytes = await policyBytes(folder);
    return writer;
  }

  private constructor(folder: string, lock: Lock, versions: Versions, trail: Trail) {
    this.#folder = folder;
    this.#lock = lock;
    this.versions = versions;
    this.trail = trail;
  }

  /** Notes that an agent belongs to this run. `name` is the one that it asked for. */
  async admit({ id, resumes, fingerprint }: AgentIdentity, name: string): Promise<void> {
    if (!this.versions.has(id)) {
      this.versions.enter(id, name);
      // A copy may come before its original, which must then find this run too.
      if (typeof resumes === "string") this.versions.enter(resumes);
      if (fingerprint) this.addFingerprint(fingerprint);
      this.trail = { ...this.trail, moved: false };
    }
    await this.versions.save();
  }

  /** The run's version for one of an agent's own. */
  versionOf(own: number, author?: Author): number {
    return this.versions.assign(this.#agentOf(author), own);
  }

  versionsOf(own: Uint32Array, author?: Author): Uint32Array {
    let [last, version] = [-1, 0];
    return own.map((each) => (each === last ? version : (version = this.versionOf((last = each), author))));
  }

  /** Returns the run's version. The steps that follow need not wait for it. */
  async add(own: number, onnx: Uint8Array, author?: Author): Promise<number> {
    if (!Number.isSafeInteger(own) || own < 0) {
      throw new ElsewiseError("bad_input", `a policy's version must be a whole number from 0, not ${own}`);
    }
    const version = this.versionOf(own, author);
    const held = this.#unwritten.get(version) ?? storedPolicy(this.#folder, version);
    if (held && Buffer.compare(held, onnx) !== 0) {
      if (!author || this.#agentOf(author) !== UNNAMED) {
        throw new ElsewiseError("bad_input", `the run already has another policy ${own}: give this one a new version`);
      }
      // It named no agent, and has now shown that it is not the one before it.
      this.versions.enter(author.producer);
      return this.add(own, onnx, author);
    }
    this.#unwritten.set(version, onnx);
    await this.#inTurn(async () => {
      await this.versions.save();
      if (!storedPolicy(this.#folder, version)) await storePolicy(this.#folder, version, onnx);
      this.bytes = await policyBytes(this.#folder);
    }).finally(() => this.#unwritten.delete(version));
    return version;
  }

  addFingerprint(fingerprint: number[]): void {
    this.trail = extend(this.trail, fingerprint);
    this.#trailTimer ??= setTimeout(() => this.#saveTrail(), TRAIL_MS).unref();
  }

  async close(): Promise<void> {
    if (this.#trailTimer) this.#saveTrail();
    await this.#writes;
  }

  #agentOf(author?: Author): string {
    return author?.agent ?? (author && this.versions.has(author.producer) ? author.producer : UNNAMED);
  }

  /** A failed write only makes a resumed model start a run of its own. */
  #saveTrail(): void {
    clearTimeout(this.#trailTimer);
    this.#trailTimer = undefined;
    this.#inTurn(() => writeTrail(this.#folder, this.trail)).catch(() => undefined);
  }

  #inTurn(write: () => Promise<void>): Promise<void> {
    const writing = this.#writes.then(() => this.#lock.confirm()).then(write);
    this.#writes = writing.catch(() => undefined);
    return writing;
  }
}

async function highestRecorded(folder: string): Promise<number> {
  const reader = await RunReader.open(folder, { onDamage: () => {} });
  let highest = -1;
  for await (const { policies } of reader.read(reader.count - RECENT_STEPS, reader.count, { observations: false })) {
    highest = policies.reduce((a, b) => Math.max(a, b), highest);
  }
  return highest;
}
