// What all connections share.

import { ElsewiseError } from "@elsewise/client";
import { Audits } from "./audits.ts";
import { Catalogue } from "./catalogue.ts";
import type { ServerCalls, Testimony, WitnessCall, WorkerRef } from "./children/calls.ts";
import type { Handlers } from "./children/channel.ts";
import { Child, type Children, type Setup } from "./children/child.ts";
import { Intake } from "./intake.ts";
import { intakeShare, watchMemory } from "./memory.ts";
import { Placement } from "./placement.ts";
import { Questions } from "./questions.ts";
import type { RemoteSimulator } from "./remote-simulator.ts";
import type { ConnectedProducer } from "./run.ts";
import { Training } from "./training.ts";

export interface Settings extends Setup {
  runs: string;
  disk: number;
  idleMs: number;
  warn(message: string): void;
}

export class Services {
  readonly catalogue: Catalogue;
  readonly placement: Placement;
  readonly intake: Intake;
  readonly training: Training;
  readonly questions: Questions;
  readonly audits: Audits;
  readonly children: Children;
  readonly disk: number;
  readonly warn: (message: string) => void;
  readonly #unwatch: () => void;
  /** The producers that know that the memory budget was passed. */
  readonly #told = new WeakSet<ConnectedProducer>();
  #warned = false;

  constructor({ runs, disk, idleMs, warn, ...setup }: Settings) {
    const handlers: Handlers<ServerCalls> = {
      witness: (call, { signal }) => this.#askWitness(call, signal),
      adapt: (call) => this.#askAdapter(call),
      runWorker: (link, { emit, signal }) => this.#offeredSimulator(link).run(link.worker, emit, signal),
      writeToWorker: (link) => this.#offeredSimulator(link).write(link.worker, link.bytes),
    };
    const options = { setup, idleMs, handlers, warn };
    this.children = {
      // A trainer without a job has already waited, and it is the largest process.
      trainer: new Child("trainer", { ...options, idleMs: Math.min(idleMs, 1000) }),
      search: new Child("search", options),
      views: new Child("views", options),
      feed: new Child("feed", options),
      // Its results are kept here, and it has no share of the memory budget to idle in.
      audit: new Child("audit", { ...options, idleMs: Math.min(idleMs, 5000) }),
    };
    this.catalogue = new Catalogue(runs, setup.simulator);
    this.placement = new Placement(runs, this.catalogue);
    this.intake = new Intake(intakeShare(setup.memory));
    this.#unwatch = watchMemory(setup.memory, this.children, (message) => this.#tellOnce(message));
    this.training = new Training(this.children.trainer, idleMs, warn);
    this.questions = new Questions(this.children, this.training, this.catalogue);
    this.audits = new Audits(this.children.audit);
    this.disk = disk;
    this.warn = warn;
  }

  async close(): Promise<void> {
    this.#unwatch();
    this.training.close();
    await Promise.all([this.catalogue.close(), ...Object.values(this.children).map((child) => child.close())]);
  }

  /** Producers hear of it too, because nobody reads the log of a server that the plugin started. */
  #tellOnce(message: string): void {
    if (!this.#warned) this.warn(message);
    this.#warned = true;
    for (const { name } of this.catalogue.list) {
      for (const producer of this.catalogue.find(name)?.producers.values() ?? []) {
        if (!this.#told.has(producer)) producer.tellOfLimit(message);
        this.#told.add(producer);
      }
    }
  }

  #offeredSimulator({ run, offer }: WorkerRef): RemoteSimulator {
    const simulator = [...(this.catalogue.find(run)?.simulators ?? [])].find(({ key }) => key === offer);
    if (!simulator) throw new ElsewiseError("unavailable", "the client that offered it has left");
    return simulator;
  }

  #askAdapter({ run, ...call }: ServerCalls["adapt"]["params"]): Promise<unknown[]> {
    const adapter = [...(this.catalogue.find(run)?.adapters ?? [])].findLast(({ parts }) => parts.includes(call.part));
    if (!adapter) throw new ElsewiseError("unavailable", `the client that offered ${call.part} has left`);
    return adapter.ask(call);
  }

  /** A producer that has moved on to a newer version may still hold this one. */
  async #askWitness({ run, ...call }: WitnessCall & { run: string }, deadline: AbortSignal): Promise<Testimony> {
    const producers = [...(this.catalogue.find(run)?.producers.values() ?? [])];
    const producer = producers.find(({ witness }) => witness.answersFor(call.version));
    if (!producer) throw new ElsewiseError("unavailable", `no producer answers for policy ${call.version}`);
    return producer.witness.ask(call, deadline);
  }
}
