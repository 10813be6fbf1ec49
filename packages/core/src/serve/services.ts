// What all connections share.

import { ElsewiseError, type Outputs } from "@elsewise/client";
import { checkWidths } from "./batch.ts";
import { Catalogue } from "./catalogue.ts";
import { Child, type Role, type Setup } from "./children/child.ts";
import { Intake } from "./intake.ts";
import { intakeShare, watchMemory } from "./memory.ts";
import { Questions } from "./questions.ts";
import { Training } from "./training.ts";
import type { WitnessCall } from "./witness.ts";

export interface Settings extends Setup {
  runs: string;
  disk: number;
  idleMs: number;
  warn(message: string): void;
}

export class Services {
  readonly catalogue: Catalogue;
  readonly intake: Intake;
  readonly training: Training;
  readonly questions: Questions;
  readonly children: Record<Role, Child>;
  readonly feed: Child;
  readonly disk: number;
  readonly warn: (message: string) => void;
  readonly #unwatch: () => void;

  constructor({ runs, disk, idleMs, warn, ...setup }: Settings) {
    const handlers = { witness: (call: WitnessCall & { run: string }) => this.#askWitness(call) };
    const child = (role: Role, idle = idleMs): Child => new Child(role, { setup, idleMs: idle, handlers, warn });
    // A trainer without a job has already waited, and it is the largest process.
    const trainer = child("trainer", Math.min(idleMs, 1000));
    this.children = { trainer, search: child("search"), views: child("views"), feed: child("feed") };
    this.feed = this.children.feed;
    this.catalogue = new Catalogue(runs);
    this.intake = new Intake(intakeShare(setup.memory));
    this.#unwatch = watchMemory(setup.memory, this.children, warn);
    this.training = new Training(trainer, idleMs, warn);
    this.questions = new Questions(this.children.search, this.children.views, this.training);
    this.disk = disk;
    this.warn = warn;
  }

  async close(): Promise<void> {
    this.#unwatch();
    this.training.close();
    await Promise.all([this.catalogue.close(), ...Object.values(this.children).map((child) => child.close())]);
  }

  /** A producer that has moved on to a newer version may still hold this one. */
  async #askWitness({ run, ...call }: WitnessCall & { run: string }): Promise<Outputs> {
    const [producer] = [...(this.catalogue.find(run)?.producers.values() ?? [])]
      .filter(({ witness }) => (witness.version ?? -1) >= call.version)
      .sort((a, b) => Number(a.witness.version) - Number(b.witness.version));
    if (!producer) throw new ElsewiseError("unavailable", `no producer answers for policy ${call.version}`);
    const outputs = await producer.witness.ask(call);
    try {
      checkWidths({ ...outputs }, call.count, producer.widths);
    } catch (error) {
      throw new ElsewiseError("unavailable", `the witness's answer does not fit: ${(error as Error).message}`);
    }
    return outputs;
  }
}
