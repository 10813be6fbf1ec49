// The run that an import fills. Reading runs ahead of writing, but only by a few megabytes.

import type { RunSpec, Steps } from "@elsewise/client";
import type { Origin } from "../ledger.ts";
import { checkSameSpaces } from "../manifest.ts";
import { RunWriter } from "../writer.ts";
import { refuse } from "./source.ts";

const AHEAD_BYTES = 8 << 20;

interface Control {
  onProgress(share: number): void;
  warn(message: string): void;
  /** The spec to store, for the one that the first file has. */
  name?(spec: RunSpec): Promise<RunSpec>;
}

export class Destination {
  readonly warn: (message: string) => void;
  readonly #folder: string;
  readonly #control: Control;
  #first?: RunSpec;
  #writer?: RunWriter;
  #failure?: unknown;
  #writing: Promise<unknown> = Promise.resolve();

  constructor(folder: string, control: Control) {
    this.#folder = folder;
    this.#control = control;
    this.warn = control.warn;
  }

  /** The first spec makes the run, and later ones must have the same spaces. */
  async open(spec?: RunSpec): Promise<RunWriter> {
    const first = (this.#first ??= spec ?? refuse("it names no spaces"));
    if (spec) checkSameSpaces("the first file", first, spec);
    this.#writer ??= await RunWriter.open(this.#folder, (await this.#control.name?.(first)) ?? first, {
      budget: Infinity,
    });
    return this.#writer;
  }

  async append(steps: Steps, origin: Origin, share: number): Promise<void> {
    const writer = await this.open();
    if (writer.queuedBytes > AHEAD_BYTES) await this.#writing;
    if (this.#failure) throw this.#failure;
    this.#control.onProgress(share);
    const appending = writer.append(steps, origin).catch((error) => (this.#failure ??= error));
    this.#writing = Promise.all([this.#writing, appending]).then(() => undefined);
  }

  /** Throws if anything could not be stored. */
  async flush(): Promise<void> {
    await this.#writing;
    if (this.#failure) throw this.#failure;
  }

  /** Returns the number of steps stored. */
  async close(): Promise<number> {
    await this.#writer?.close();
    return this.#writer?.count ?? 0;
  }
}
