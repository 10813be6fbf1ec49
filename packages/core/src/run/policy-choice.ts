// Which of a run's policies stands for the one that took a step. It looks at the run anew each time.

import { statSync } from "node:fs";
import { join } from "node:path";
import { listPolicies } from "./policies.ts";
import { AGENTS, UNNAMED, Versions } from "./versions.ts";

export class PolicyChoice {
  readonly #folder: string;
  #listing?: Promise<number[]>;
  #versions?: { size?: number; read: Promise<Versions> };

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Callers in one turn of the event loop share a listing. */
  stored(): Promise<number[]> {
    if (!this.#listing) setImmediate(() => (this.#listing = undefined));
    return (this.#listing ??= listPolicies(this.#folder));
  }

  /**
   * The nearest to the version that `acted`, and the later of two that are as near. Its own agent's come before those
   * of an agent that it resumed or was resumed by. With no step, it is the latest.
   */
  async nearest(askable: number[], acted?: number): Promise<number | undefined> {
    const sorted = askable.toSorted((a, b) => b - a);
    if (acted === undefined || sorted.length < 2) return sorted.at(0);
    if (sorted.includes(acted)) return acted;
    const versions = await this.versions();
    // A saved model that the user added names no agent, and may belong to any.
    const kin = [versions.agentOf(acted), UNNAMED];
    const own = sorted.filter((version) => kin.includes(versions.agentOf(version)));
    return (own.length > 0 ? own : sorted).sort((a, b) => Math.abs(a - acted) - Math.abs(b - acted))[0];
  }

  versions(): Promise<Versions> {
    const size = statSync(join(this.#folder, AGENTS), { throwIfNoEntry: false })?.size;
    if (!this.#versions || this.#versions.size !== size) this.#versions = { size, read: Versions.read(this.#folder) };
    return this.#versions.read;
  }
}
