// Outputs for rows that were stored without any, from the stored policy nearest to the one that took each.

import { OUTPUT_NAMES, type Outputs } from "@elsewise/client";
import { columnsOf, frameAt } from "@elsewise/gym";
import { pastOf } from "../agent/recorded.ts";
import type { Witness } from "../agent/witness.ts";
import type { RunReader, StoredSteps } from "../run/index.ts";
import { PolicyChoice } from "../run/policy-choice.ts";
import { rowsWithoutOutputs } from "../run/unlabelled.ts";

export interface DerivedSteps extends StoredSteps {
  /** For each row that was given outputs, the version that gave them. */
  derivedBy?: Map<number, number>;
}

/** One reading derives about this many rows at most, and fewer of large observations. */
const MOST = { rows: 2 ** 16, elements: 2 ** 25 };
const OPEN_POLICIES = 4;

export class Derived {
  readonly choice: PolicyChoice;
  readonly #reader: RunReader;
  readonly #open = new Map<number, Promise<Witness | undefined>>();
  /** Calls take turns, so that no policy is closed while it is being asked. */
  #turn: Promise<unknown> = Promise.resolve();

  constructor(reader: RunReader) {
    this.#reader = reader;
    this.choice = new PolicyChoice(reader.folder);
  }

  /** As the reader's, without observations. In a long range, evenly spaced batches are completed. */
  async *read(from: number, to: number, episode?: number): AsyncGenerator<DerivedSteps> {
    const share =
      episode === undefined ? Math.min(MOST.rows, MOST.elements / this.#reader.layout.size) / (to - from) : 1;
    let credit = 0;
    for await (const steps of this.#reader.read(from, to, { observations: false })) {
      const rows = rowsWithoutOutputs(steps).filter((row) => episode === undefined || steps.episodes[row] === episode);
      const isDue = credit >= 0;
      credit += share * steps.count - (isDue ? rows.length : 0);
      yield isDue ? await this.#complete(steps, rows) : steps;
    }
  }

  async step(index: number): Promise<DerivedSteps> {
    const steps = await this.#reader.step(index);
    return this.#complete(steps, rowsWithoutOutputs(steps));
  }

  async close(): Promise<void> {
    await this.#turn;
    for (const witness of this.#open.values()) await (await witness)?.close?.();
    this.#open.clear();
  }

  async #complete(steps: StoredSteps, rows: number[]): Promise<DerivedSteps> {
    const stored = rows.length > 0 && this.#reader.spec.policy_kind !== "multi-agent" ? await this.choice.stored() : [];
    if (stored.length === 0) return steps;
    const groups = new Map<number, number[]>();
    for (let [i, version] = [0, 0]; i < rows.length; i++) {
      const acted = steps.policies[rows[i]];
      if (acted !== steps.policies[rows[i - 1]]) version = (await this.choice.nearest(stored, acted)) as number;
      if (!groups.get(version)?.push(rows[i])) groups.set(version, [rows[i]]);
    }
    const outputs: Outputs = Object.fromEntries(
      Object.entries(steps.outputs).map(([name, all]) => [name, all.slice()]),
    );
    const derivedBy = new Map<number, number>();
    for (const [version, group] of groups) {
      const told = await this.#ask(version, steps, group);
      for (const name of told ? OUTPUT_NAMES : []) fill(outputs, name, steps.count, group, told?.[name]);
      for (const row of told ? group : []) derivedBy.set(row, version);
    }
    return { ...steps, outputs, derivedBy };
  }

  /** A policy that cannot be asked leaves its rows as they are. */
  async #ask(version: number, steps: StoredSteps, rows: number[]): Promise<Outputs | undefined> {
    const { layout } = this.#reader;
    const frames: Float64Array[] = [];
    const parts = steps.observations.length > 0 ? [steps] : this.#reader.read(steps.first, steps.first + steps.count);
    for await (const { first, count, observations } of parts) {
      const within = rows.map((row) => steps.first + row - first).filter((row) => row >= 0 && row < count);
      for (const row of within) frames.push(frameAt(layout, observations, row));
    }
    if (frames.length < rows.length) return undefined;
    const asking = this.#turn.then(async () => {
      const witness = await this.#witness(version);
      const asked = rows.map((row) => steps.first + row);
      return witness?.ask(columnsOf(layout, frames), rows.length, await pastOf(witness, this.#reader, asked));
    });
    return (this.#turn = asking.catch(() => undefined));
  }

  async #witness(version: number): Promise<Witness | undefined> {
    // Most runs need no engine for their views.
    const { storedWitness } = await import("../agent/onnx/witness.ts");
    const { folder, layout } = this.#reader;
    const witness = this.#open.get(version) ?? storedWitness(folder, layout, version).catch(() => undefined);
    this.#open.delete(version);
    this.#open.set(version, witness);
    for (const [oldest, spare] of [...this.#open].slice(0, -OPEN_POLICIES)) {
      this.#open.delete(oldest);
      await (await spare)?.close?.();
    }
    return witness;
  }
}

function fill(outputs: Outputs, name: keyof Outputs, count: number, rows: number[], told: Outputs["value"]): void {
  if (!told) return;
  const width = told.length / rows.length;
  const column = (outputs[name] ??= new Float64Array(count * width).fill(name === "mask" ? 1 : NaN));
  if (column.length !== count * width) return;
  rows.forEach((row, i) => column.set(told.subarray(i * width, (i + 1) * width), row * width));
}
