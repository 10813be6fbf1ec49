// One run as the server knows it: what is on disk, who is feeding it, and who is listening.

import { EventEmitter, once } from "node:events";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { RemotePart, RunInfo, RunSpec, TrainingProgress } from "@elsewise/client";
import type { Trail } from "../run/fingerprints.ts";
import { RunReader, RunWriter } from "../run/index.ts";
import { Versions } from "../run/versions.ts";
import type { RunRef } from "./children/calls.ts";
import type { NamedSimulator } from "./children/roles.ts";
import { checkAgreement } from "./conflict.ts";
import { namedFor } from "./named-simulator.ts";
import { ProducerList, PRODUCER_LIST } from "./producer-list.ts";
import type { RemoteAdapter } from "./remote-adapter.ts";
import type { RemoteSimulator } from "./remote-simulator.ts";
import type { RemoteWitness } from "./witness.ts";

/** What a run needs of a producer that is connected to it. */
export interface ConnectedProducer {
  readonly witness: RemoteWitness;
  /** Its training has ended for now. */
  readonly paused: boolean;
  /** Closes its connection after that long, and stores no more of its batches. */
  dismiss(afterMs: number): void;
  /** Has it show the message to its user. */
  tellOfLimit(message: string): void;
}

const HISTORY = join("model", "history.jsonl");
/** The history grows with the run, and the newest snapshot is at its end. */
const HISTORY_TAIL_BYTES = 1 << 20;

export class Run extends EventEmitter<{ change: []; progress: [TrainingProgress] }> {
  readonly name: string;
  readonly folder: string;
  readonly producers = new Map<string, ConnectedProducer>();
  /** The adapters that clients offer, oldest first. */
  readonly adapters = new Set<RemoteAdapter>();
  /** The simulators that clients offer. The last is used. */
  readonly simulators = new Set<RemoteSimulator>();
  readonly producerList: ProducerList;
  /** Absent while the run does not exist or cannot be read. */
  spec?: RunSpec;
  steps = 0;
  dropped = 0;
  updated = 0;
  looked = -Infinity;
  policies: number[] = [];
  /** The name that its first agent asked for. */
  askedName?: string;
  model: RunInfo["model"] = null;
  readonly problems: { reading?: string; recording?: string; training?: string } = {};
  readonly #named?: NamedSimulator;
  #writer?: RunWriter;
  #holders = 0;
  #born = 0;
  #seen = "";
  #turn: Promise<unknown> = Promise.resolve();

  constructor(runs: string, name: string, named?: NamedSimulator) {
    super();
    this.setMaxListeners(0);
    this.name = name;
    this.#named = named;
    this.folder = join(runs, name);
    this.producerList = new ProducerList(this.folder);
  }

  get exists(): boolean {
    return this.spec !== undefined || this.problems.reading !== undefined;
  }

  get isLive(): boolean {
    return [...this.producers.values()].some(({ paused }) => !paused);
  }

  get witness(): number | null {
    const offered = [...this.producers.values()].flatMap(({ witness }) => witness.version ?? []);
    return offered.length > 0 ? Math.max(...offered) : null;
  }

  /** The size of that witness's state, if it is recurrent. */
  get memory(): number | undefined {
    const { witness: version } = this;
    return [...this.producers.values()].find(({ witness }) => witness.version === version)?.witness.memory;
  }

  /** The agent's fingerprints, while the writer has newer ones than the disk. */
  get trail(): Trail | undefined {
    return this.#writer?.policies.trail;
  }

  get offeredParts(): RemotePart[] {
    return [...new Set([...this.adapters].flatMap(({ parts }) => parts))];
  }

  get ref(): RunRef {
    const { name, folder, steps, witness } = this;
    const offer = [...this.simulators].at(-1);
    const revision = `${this.model?.model_version} ${this.policies}`;
    return {
      name,
      folder,
      key: `${name}/${this.#born}`,
      live: this.isLive,
      steps,
      policy: this.policies.at(-1),
      revision,
      witness,
      memory: this.memory,
      offeredParts: this.offeredParts,
      envId: this.spec?.env_id,
      simulator: offer && { key: offer.key, name: offer.name, workers: offer.workers },
    };
  }

  get info(): RunInfo {
    const { name, spec, steps, dropped, policies, witness, model, updated, producerList, problems } = this;
    const producers = this.producers.size;
    const state = !spec ? "unreadable" : this.isLive ? "live" : producerList.interrupted ? "interrupted" : "finished";
    const vanished = [...producerList.unfinished].filter((id) => !this.producers.has(id)).length;
    const problem = problems.reading ?? problems.recording ?? problems.training;
    const adapter = this.adapters.size > 0 ? this.offeredParts : undefined;
    const asked = this.askedName === name ? undefined : this.askedName;
    return {
      name,
      asked_name: asked,
      state,
      spec,
      steps,
      dropped,
      producers,
      vanished,
      policies,
      witness,
      adapter,
      simulator: [...this.simulators].at(-1)?.name ?? namedFor(this.#named, spec?.env_id)?.env,
      model,
      updated,
      problem,
    };
  }

  changed(): void {
    this.emit("change");
  }

  async until(isMet: () => unknown, signal: AbortSignal): Promise<void> {
    while (!isMet()) await once(this, "change", { signal });
  }

  /** Catches up with what other programs did to the folder. A run that this server writes needs none of that. */
  look(): Promise<void> {
    this.looked = performance.now();
    return this.#writer ? Promise.resolve() : this.#inTurn(() => (this.#writer ? undefined : this.#load()));
  }

  /** Reads the figures that only the store knows. */
  async recount(): Promise<void> {
    const reader = await RunReader.open(this.folder);
    const [policies, { dropped }] = await Promise.all([reader.policies(), reader.summary()]);
    this.askedName ??= (await Versions.read(this.folder)).name;
    this.spec = reader.spec;
    this.steps = Math.max(this.steps, reader.count);
    this.dropped = Math.max(this.dropped, dropped);
    this.policies = policies;
    this.changed();
  }

  /** The run's one writer, which stays open until each holder has released it. */
  hold(spec: RunSpec | undefined): Promise<RunWriter> {
    return this.#inTurn(async () => {
      if (!this.#writer) await this.#load();
      if (this.spec && spec) checkAgreement(this.name, this.spec, spec);
      if (!this.#writer) {
        // Producers are stopped at the budget before the writer would refuse them.
        const writer = await RunWriter.open(this.folder, spec, { budget: Infinity });
        await this.#load();
        this.#writer = writer;
      }
      this.#holders++;
      return this.#writer;
    });
  }

  release(): Promise<void> {
    return this.#inTurn(async () => {
      if (--this.#holders > 0) return;
      const writer = this.#writer;
      this.#writer = undefined;
      await writer?.close();
    });
  }

  /** Resolves when whatever was opening or closing the writer has done so. */
  settled(): Promise<void> {
    return this.#inTurn(() => undefined);
  }

  #inTurn<T>(work: () => T | Promise<T>): Promise<T> {
    const result = this.#turn.then(work);
    this.#turn = result.catch(() => {});
    return result;
  }

  async #load(): Promise<void> {
    const modified = (part: string): Promise<number> =>
      stat(join(this.folder, part)).then(
        ({ mtimeMs }) => mtimeMs,
        () => 0,
      );
    const times = await Promise.all(["run.json", "steps", "policies", HISTORY, PRODUCER_LIST].map(modified));
    if (times.join() === this.#seen) return;
    // File times are coarse, so a second change in the same moment could hide behind the first.
    this.#seen = Date.now() - Math.max(...times) > 2000 ? times.join() : "";
    if (times[0] !== this.#born) {
      Object.assign(this, { spec: undefined, steps: 0, dropped: 0, askedName: undefined });
      this.problems.recording = this.problems.training = undefined;
    }
    [this.#born, this.updated] = times;
    this.model = await lastSnapshot(this.folder);
    this.problems.reading = undefined;
    await this.producerList.load();
    if (this.#born > 0) await this.recount().catch((error) => (this.problems.reading = error.message));
    this.changed();
  }
}

async function lastSnapshot(folder: string): Promise<RunInfo["model"]> {
  const path = join(folder, HISTORY);
  const history = await stat(path)
    .then(({ size }) => text(createReadStream(path, { start: Math.max(0, size - HISTORY_TAIL_BYTES) })))
    .catch(() => "");
  for (const line of history.split("\n").reverse()) {
    try {
      if (line.includes('"snapshot"')) return JSON.parse(line).snapshot;
    } catch {
      // A killed trainer leaves half a line.
    }
  }
  return null;
}
