// One row for each episode of a run, kept up to date as steps are read.

import { ElsewiseError, type Episode, type Moments, type Steps } from "@elsewise/client";
import type { Outcome } from "@elsewise/interestingness";

const KEYS = ["episode", "first", "last", "length", "return", "ending", "policy"] as const;
const ENDINGS = ["open", "truncated", "terminated"] as const;

export class EpisodeTable {
  /** The first step of the episode that ended last. */
  latest?: number;
  readonly #columns = Object.fromEntries(KEYS.map((key) => [key, [] as number[]])) as Record<
    (typeof KEYS)[number],
    number[]
  >;
  readonly #rows = new Map<number, number>();
  /** By numeric outcome: the sum of its finite values, and their number. */
  readonly #totals = new Map<string, { sums: number[]; counts: number[] }>();
  readonly #rescale: (name: string, value: number) => number;

  constructor(rescale: (name: string, value: number) => number) {
    this.#rescale = rescale;
  }

  get count(): number {
    return this.#rows.size;
  }

  add(from: number, steps: Steps, outcomes: Outcome[]): void {
    const { episode, first, last, length, return: returns, ending, policy } = this.#columns;
    const rows = new Uint32Array(steps.count);
    for (let i = 0; i < steps.count; i++) {
      const id = steps.episodes[i];
      let row = i > 0 && id === steps.episodes[i - 1] ? rows[i - 1] : this.#rows.get(id);
      if (row === undefined) {
        this.#rows.set(id, (row = this.#rows.size));
        [episode[row], first[row], length[row], returns[row]] = [id, from + i, 0, 0];
      }
      rows[i] = row;
      last[row] = from + i;
      length[row]++;
      returns[row] += steps.rewards?.[i] ?? NaN;
      ending[row] = steps.terminations[i] ? 2 : steps.truncations[i] ? 1 : 0;
      policy[row] = steps.policies[i];
      if (ending[row] > 0) this.latest = first[row];
    }
    for (const { name, categorical, values } of outcomes) {
      if (categorical) continue;
      const { sums, counts } = this.#totals.get(name) ?? { sums: [], counts: [] };
      this.#totals.set(name, { sums, counts });
      while (sums.length < this.count) counts[sums.push(0) - 1] = 0;
      for (let i = 0; i < steps.count; i++) {
        if (!Number.isFinite(values[i])) continue;
        sums[rows[i]] += values[i];
        counts[rows[i]]++;
      }
    }
  }

  get(id: number): Episode {
    const row = this.#rows.get(id);
    if (row === undefined) throw new ElsewiseError("not_found", `the run has no episode ${id}`);
    return this.#episodeAt(row);
  }

  neighbours(id: number): Moments["neighbours"] {
    const row = this.#rows.get(id) ?? NaN;
    return { previous: this.#columns.first[row - 1], next: this.#columns.first[row + 1] };
  }

  returnOf(id: number): number {
    return this.#columns.return[this.#rows.get(id) ?? NaN];
  }

  /** Those of the finished episodes, by the policy version that ended each. */
  returns(): Map<number, number[]> {
    const { return: returns, ending, policy } = this.#columns;
    const byVersion = new Map<number, number[]>();
    returns.forEach((total, row) => {
      if (ending[row] > 0 && !byVersion.get(policy[row])?.push(total)) byVersion.set(policy[row], [total]);
    });
    return byVersion;
  }

  /** In either direction, episodes without a value come last, and before them those whose value is not final. */
  page(sort: string, descending: boolean, offset: number, limit: number): Episode[] {
    const key = KEYS.find((name) => name === sort);
    const outcome = [...this.#totals.keys()].find((name) => `mean ${name}` === sort);
    if (!key && outcome === undefined) {
      throw new ElsewiseError("bad_input", `episodes cannot be sorted by ${JSON.stringify(sort)}`);
    }
    const isMeasure = !key || key === "return" || key === "length";
    const order = new Float64Array(this.count);
    const [final, unfinished, lacking]: number[][] = [[], [], []];
    for (let row = 0; row < this.count; row++) {
      const value = key ? this.#columns[key][row] : this.#mean(outcome ?? "", row);
      order[row] = descending ? -value : value;
      if (Number.isNaN(value)) lacking.push(row);
      else (isMeasure && this.#columns.ending[row] === 0 ? unfinished : final).push(row);
    }
    const byOrder = (a: number, b: number): number => order[a] - order[b];
    const rows = final.sort(byOrder).concat(unfinished.sort(byOrder), lacking);
    return rows.slice(offset, offset + limit).map((row) => this.#episodeAt(row));
  }

  #mean(name: string, row: number): number {
    const totals = this.#totals.get(name);
    return totals ? this.#rescale(name, totals.sums[row] / totals.counts[row]) : NaN;
  }

  #episodeAt(row: number): Episode {
    const fields = Object.fromEntries(KEYS.map((key) => [key, this.#columns[key][row]]));
    const means = Object.fromEntries([...this.#totals.keys()].map((name) => [name, this.#mean(name, row)]));
    return { ...(fields as Record<(typeof KEYS)[number], number>), ending: ENDINGS[this.#columns.ending[row]], means };
  }
}
