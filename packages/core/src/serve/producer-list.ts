// RUN/producers.json: who opened the run and has not finished, so that its state is still true after a restart.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { writeAtomically } from "../run/index.ts";

export const PRODUCER_LIST = "producers.json";
const MOST_NAMES = 4096;

const listSchema = z.object({ unfinished: z.array(z.string()), interrupted: z.boolean() });

export class ProducerList {
  unfinished = new Set<string>();
  /** Whether the run counts as interrupted once it is not live. */
  interrupted = false;
  readonly #path: string;
  #hasFailed = false;
  #saving: Promise<void> = Promise.resolve();
  #next?: Promise<void>;

  constructor(folder: string) {
    this.#path = join(folder, PRODUCER_LIST);
  }

  /** An imported run has no such file, and is finished. */
  async load(): Promise<void> {
    const stored = await readFile(this.#path, "utf8")
      .then((text) => listSchema.parse(JSON.parse(text)))
      .catch(() => undefined);
    this.unfinished = new Set(stored?.unfinished);
    this.interrupted = stored?.interrupted ?? false;
  }

  enter(producer: string): Promise<void> {
    if (this.unfinished.size < MOST_NAMES) this.unfinished.add(producer);
    this.interrupted = true;
    this.#hasFailed = false;
    return this.#save();
  }

  /** One that `failed` has delivered everything, but its training was cut short. */
  finish(producer: string, isLast: boolean, failed = false): Promise<void> {
    this.unfinished.delete(producer);
    this.#hasFailed ||= failed;
    this.interrupted = !isLast || this.#hasFailed;
    return this.#save();
  }

  /** Producers that come together share one write. A failed one costs only a label, so it stops nothing. */
  #save(): Promise<void> {
    return (this.#next ??= this.#saving =
      this.#saving.then(() => {
        this.#next = undefined;
        const text = JSON.stringify({ unfinished: [...this.unfinished], interrupted: this.interrupted });
        return writeAtomically(this.#path, text).catch(() => {});
      }));
  }
}
