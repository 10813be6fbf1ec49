// The runs in the server's folder, and those that somebody is waiting for.

import { EventEmitter } from "node:events";
import { readdir } from "node:fs/promises";
import { type RunInfo, runNameSchema } from "@elsewise/client";
import type { NamedSimulator } from "./children/roles.ts";
import { Run } from "./run.ts";

const SCAN_MS = 1000;

export class Catalogue extends EventEmitter<{ change: [] }> {
  readonly #folder: string;
  readonly #simulator?: NamedSimulator;
  readonly #runs = new Map<string, Run>();
  readonly #users = new Map<Run, number>();
  readonly #timer: NodeJS.Timeout;
  #scanning = false;

  constructor(folder: string, simulator?: NamedSimulator) {
    super();
    this.setMaxListeners(0);
    this.#folder = folder;
    this.#simulator = simulator;
    // Other programs import, record and train too. Only somebody who is listening needs to hear of that unasked.
    this.#timer = setInterval(() => {
      if (this.#scanning) return;
      this.#scanning = true;
      const looks = this.listenerCount("change") > 0 ? [this.scan()] : [...this.#users.keys()].map((run) => run.look());
      void Promise.all(looks).finally(() => (this.#scanning = false));
    }, SCAN_MS).unref();
  }

  /** Newest first. */
  get list(): RunInfo[] {
    const infos = [...this.#runs.values()].filter((run) => run.exists).map((run) => run.info);
    return infos.sort((a, b) => b.updated - a.updated || a.name.localeCompare(b.name));
  }

  find(name: string): Run | undefined {
    return this.#runs.get(name);
  }

  /** The run need not exist. One that still does not is forgotten when its last user is done. */
  async use<T>(name: string, work: (run: Run) => Promise<T>): Promise<T> {
    const run =
      this.#runs.get(name) ?? new Run(this.#folder, name, this.#simulator).on("change", () => this.emit("change"));
    this.#runs.set(name, run);
    this.#users.set(run, (this.#users.get(run) ?? 0) + 1);
    try {
      return await work(run);
    } finally {
      const users = (this.#users.get(run) ?? 0) - 1;
      if (users > 0) this.#users.set(run, users);
      else if (this.#users.delete(run) && !run.exists) this.#runs.delete(name);
    }
  }

  async scan(): Promise<void> {
    const names = await readdir(this.#folder).catch(() => []);
    for (const name of new Set([...names, ...this.#runs.keys()])) {
      if (runNameSchema.safeParse(name).success) await this.use(name, (run) => run.look());
    }
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    await Promise.all([...this.#runs.values()].map((run) => run.settled()));
  }
}
