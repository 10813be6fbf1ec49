// The policies that can be asked, each with what a person knows it by: when it acted, and how well.

import type { PolicyInfo, Steps } from "@elsewise/client";
import type { Versions } from "../run/versions.ts";

const NEAREST_VERSIONS = 3;
/** An agent may have a version for each step, so a version's start is noted only once the run has grown by this share. */
const PRECISION = 1 / 4096;

export class PolicyHistory {
  /** Both rise. */
  readonly #starts: { version: number; step: number }[] = [];
  #highest = -1;

  add(first: number, { policies }: Steps): void {
    policies.forEach((version, row) => {
      if (version <= this.#highest) return;
      this.#highest = version;
      const last = this.#starts.at(-1);
      if (!last || first + row >= last.step * (1 + PRECISION)) this.#starts.push({ version, step: first + row });
      else last.version = version;
    });
  }

  /** `returns` has each finished episode's, with the version that ended it. `steps` is the run's length. */
  describe(version: number, steps: number, returns: Map<number, number[]>, versions: Versions): PolicyInfo {
    const agent = versions.agentOf(version);
    const near = [...returns.keys()].sort((a, b) => Math.abs(a - version) - Math.abs(b - version));
    const own = returns.get(version);
    const sample =
      own ??
      near
        .slice(0, NEAREST_VERSIONS)
        .flatMap((other) => (versions.agentOf(other) === agent ? (returns.get(other) ?? []) : []));
    const mean = sample.reduce((sum, one) => sum + one, 0) / sample.length;
    const step = this.#starts.find((start) => start.version >= version)?.step ?? steps;
    return { version, step, return: Number.isFinite(mean) ? mean : null, estimated: !own };
  }
}
