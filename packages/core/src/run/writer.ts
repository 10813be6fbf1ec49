// Appends to a run. Batches that arrive while the disk is busy are written together, with one sync for them all.

import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { ElsewiseError, type RunSpec, type Steps } from "@elsewise/client";
import { type Layout, layoutOf } from "@elsewise/gym";
import { Appender, type Receipt } from "./appender.ts";
import type { Field } from "./arrow.ts";
import { bytesOf, checkSteps } from "./batches.ts";
import { baseFields, conform } from "./fields.ts";
import { explainWriteError, removeUnfinished, syncFolder } from "./files.ts";
import type { Origin } from "./ledger.ts";
import { type Lock, lockRun } from "./lock.ts";
import { checkSameSpaces, MANIFEST, readManifest, writeManifest } from "./manifest.ts";
import { POLICIES } from "./policies.ts";
import { type Author, PolicyWriter } from "./policy-writer.ts";
import { STEPS } from "./segments.ts";

export const DEFAULT_BUDGET = 20e9;
const COMMIT_BYTES = 8 << 20;
const MOST_STEPS = 2 ** 32 - 1;

export interface WriterOptions {
  /** Bytes of steps and policies at which the run takes no more steps. */
  budget?: number;
}

interface Waiting {
  steps: Steps;
  origin?: Origin;
  bytes: number;
  resolve(receipt: Receipt | undefined): void;
  reject(error: unknown): void;
}

export class RunWriter {
  readonly folder: string;
  readonly spec: RunSpec;
  readonly layout: Layout;
  /** The run's agents, with their versions, policies and fingerprints. */
  readonly policies: PolicyWriter;
  readonly #budget: number;
  readonly #lock: Lock;
  readonly #appender: Appender;
  readonly #fields: Map<string, Field>;
  readonly #queue: Waiting[] = [];
  /** Each producer's first batch that the disk refused. Storing a later one would make its resend look stored. */
  readonly #refused = new Map<string, { sequence: number; error: unknown }>();
  #queuedBytes = 0;
  #draining?: Promise<void>;
  #closing?: Promise<void>;

  /** Carries on with the run in `folder`, whose spaces must be those of `spec`, or starts one there. */
  static async open(
    folder: string,
    spec?: RunSpec,
    { budget = DEFAULT_BUDGET }: WriterOptions = {},
  ): Promise<RunWriter> {
    const wanted = spec ?? (await readManifest(folder));
    const layout = layoutOf(wanted.observation_space);
    await mkdir(join(folder, STEPS), { recursive: true }).catch((e) => Promise.reject(explainWriteError(e, folder)));
    const lock = await lockRun(folder);
    try {
      if (!existsSync(join(folder, MANIFEST))) {
        await writeManifest(folder, wanted);
        await syncFolder(dirname(folder));
      }
      const stored = await readManifest(folder);
      checkSameSpaces(folder, stored, wanted);
      await Promise.all([removeUnfinished(folder), removeUnfinished(join(folder, POLICIES))]);
      const appender = await Appender.recover(folder, layout);
      const policies = await PolicyWriter.open(folder, lock, appender.ledger);
      return new RunWriter(folder, stored, budget, lock, appender, policies);
    } catch (error) {
      await lock.release();
      throw error;
    }
  }

  private constructor(
    folder: string,
    spec: RunSpec,
    budget: number,
    lock: Lock,
    appender: Appender,
    policies: PolicyWriter,
  ) {
    const layout = layoutOf(spec.observation_space);
    this.policies = policies;
    this.folder = folder;
    this.spec = spec;
    this.layout = layout;
    this.#budget = budget;
    this.#lock = lock;
    this.#appender = appender;
    this.#fields = new Map([...baseFields(layout), ...appender.ledger.fields].map((field) => [field.name, field]));
  }

  /** Steps on disk. */
  get count(): number {
    return this.#appender.count;
  }

  /** The size of the steps and policies on disk. */
  get bytes(): number {
    return this.#appender.bytes + this.policies.bytes;
  }

  /** The size of the batches that wait for the disk. A caller that does not await each append should bound this. */
  get queuedBytes(): number {
    return this.#queuedBytes;
  }

  /** Steps that producers have reported as dropped. */
  get dropped(): number {
    return this.#appender.ledger.dropped;
  }

  /** Resolves once the batch is on disk, with no receipt if it already was. Its arrays must not change until then. */
  append(steps: Steps, origin?: Origin): Promise<Receipt | undefined> {
    return new Promise((resolve, reject) => {
      this.#checkOpen();
      const refused = origin && this.#refused.get(origin.producer);
      if (refused && origin.sequence > refused.sequence) throw refused.error;
      if (refused?.sequence === origin?.sequence && origin) this.#refused.delete(origin.producer);
      if (steps.count !== 0) {
        checkSteps(steps, this.layout);
        steps = { ...conform(steps, this.#fields), policies: this.policies.versionsOf(steps.policies, origin) };
      }
      const bytes = bytesOf(steps);
      this.#queue.push({ steps, origin, bytes, resolve, reject });
      this.#queuedBytes += bytes;
      this.#draining ??= this.#drain();
    });
  }

  /** Records a producer's total of dropped steps when it has no batch to send it with. */
  async reportDropped(producer: string, dropped: number): Promise<void> {
    const nothing = { count: 0, observations: [], outputs: {}, custom: {} } as unknown as Steps;
    await this.append(nothing, { producer, sequence: -1, dropped });
  }

  /** The last sequence number of this producer that is on disk, or −1. Call it when a producer connects. */
  async resume(producer: string): Promise<number> {
    // Between two commits, the ledger is as it is on disk.
    return new Promise((resolve) => {
      const answer = (): void => {
        this.#refused.delete(producer);
        resolve(this.#appender.ledger.producers.get(producer)?.sequence ?? -1);
      };
      const last = this.#queue.at(-1);
      if (!last) return answer();
      const { resolve: stored, reject: failed } = last;
      last.resolve = (receipt) => (stored(receipt), answer());
      last.reject = (error) => (failed(error), answer());
    });
  }

  /**
   * Keeps a self-contained ONNX policy, and returns the run's version for it. A stored policy is never replaced. When
   * there are too many, those that are least missed go.
   */
  async addPolicy(version: number, onnx: Uint8Array, author?: Author): Promise<number> {
    this.#checkOpen();
    return this.policies.add(version, onnx, author);
  }

  /** Finishes what is queued, and lets another writer have the run. */
  close(): Promise<void> {
    return (this.#closing ??= Promise.all([this.#draining, this.policies.close()])
      .then(() => this.#lock.confirm())
      // A run that is no longer this writer's is left as it is.
      .then(
        () => this.#appender.finish(),
        () => undefined,
      )
      .then(() => this.#lock.release()));
  }

  #checkOpen(): void {
    if (this.#closing) throw new ElsewiseError("unavailable", `${this.folder} is closed for writing`);
  }

  async #drain(): Promise<void> {
    do {
      // Whatever else has already arrived joins this commit.
      await setImmediate();
      let [size, bytes] = [0, 0];
      while (size < this.#queue.length && bytes < COMMIT_BYTES) bytes += this.#queue[size++].bytes;
      const group = this.#queue.slice(0, size);
      try {
        this.#lock.confirm();
        this.#checkRoom(group);
        await this.policies.versions.save();
        const receipts = await this.#appender.commit(group, [...this.#fields.values()]);
        this.#queue.splice(0, size).forEach((waiting, i) => waiting.resolve(receipts[i]));
        this.#queuedBytes -= bytes;
      } catch (error) {
        const failed = this.#queue.splice(0);
        this.#queuedBytes = 0;
        for (const { origin } of failed) {
          if (origin && !this.#isStored(origin) && !this.#refused.has(origin.producer)) {
            this.#refused.set(origin.producer, { sequence: origin.sequence, error });
          }
        }
        for (const { origin, resolve, reject } of failed) {
          if (this.#isStored(origin)) resolve(undefined);
          else reject(error);
        }
      }
    } while (this.#queue.length > 0);
    this.#draining = undefined;
  }

  #isStored(origin?: Origin): boolean {
    return !!origin && origin.sequence <= (this.#appender.ledger.producers.get(origin.producer)?.sequence ?? -1);
  }

  #checkRoom(group: Waiting[]): void {
    const count = group.reduce((sum, { steps }) => sum + steps.count, this.count);
    const budget = `disk budget of ${Number((this.#budget / 1e9).toPrecision(3))} GB`;
    const limit = count > MOST_STEPS ? `limit of ${MOST_STEPS} steps` : this.bytes >= this.#budget && budget;
    if (!limit || count === this.count) return;
    throw new ElsewiseError(
      "limit",
      `${this.folder} has reached its ${limit}, and takes no more steps. Nothing was deleted`,
    );
  }
}
