// One row for each episode of a run, kept up to date as steps are read.

import { ElsewiseError, type Episode, type Moments, type Steps } from "@elsewise/client";
import type { Outcome } from "@elsewise/interestingness";

const KEYS = ["episode", "first", "last", "length", "return", "ending", "policy"] as const;
const ENDINGS = ["open", "truncated", "terminated"] as const;

type Column = Float64Array | Uint32Array | Uint8Array;

export class EpisodeTable {
  count = 0;
  /** The first step of the episode that ended last. */
  latest?: number;
  /** Each has room for more rows than there are. A run may have millions. */
  readonly #columns: Record<(typeof KEYS)[number], Column> = {
    episode: new Uint32Array(),
    first: new Uint32Array(),
    last: new Uint32Array(),
    length: new Uint32Array(),
    return: new Float64Array(),
    ending: new Uint8Array(),
    policy: new Uint32Array(),
  };
  /** The rows of those episodes whose number is not their row. */
  readonly #displaced = new Map<number, number>();
  /** By numeric outcome: the sum of its finite values, and their number. */
  readonly #totals = new Map<string, { sums: Float64Array; counts: Uint32Array }>();
  readonly #rescale: (name: string, value: number) => number;

  constructor(rescale: (name: string, value: number) => number) {
    this.#rescale = rescale;
  }

  add(from: number, steps: Steps, outcomes: Outcome[]): void {
    for (const key of KEYS) this.#columns[key] = withRoom(this.#columns[key], this.count + steps.count);
    const { episode, first, last, length, return: returns, ending, policy } = this.#columns;
    const rows = new Uint32Array(steps.count);
    for (let i = 0; i < steps.count; i++) {
      const id = steps.episodes[i];
      let row = i > 0 && id === steps.episodes[i - 1] ? rows[i - 1] : this.#rowOf(id);
      if (row === undefined) {
        row = this.count++;
        if (row !== id) this.#displaced.set(id, row);
        episode[row] = id;
        first[row] = from + i;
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
      const old = this.#totals.get(name) ?? { sums: new Float64Array(), counts: new Uint32Array() };
      const [sums, counts] = [withRoom(old.sums, this.count), withRoom(old.counts, this.count)];
      this.#totals.set(name, { sums, counts });
      for (let i = 0; i < steps.count; i++) {
        if (!Number.isFinite(values[i])) continue;
        sums[rows[i]] += values[i];
        counts[rows[i]]++;
      }
    }
  }

  get(id: number): Episode {
    const row = this.#rowOf(id);
    if (row === undefined) throw new ElsewiseError("not_found", `the run has no episode ${id}`);
    return this.#episodeAt(row);
  }

  neighbours(id: number): Moments["neighbours"] {
    const row = this.#rowOf(id) ?? NaN;
    const firsts = this.#columns.first.subarray(0, this.count);
    return { previous: firsts[row - 1], next: firsts[row + 1] };
  }

  returnOf(id: number): number {
    return this.#columns.return[this.#rowOf(id) ?? NaN];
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
    const tiers = new Uint8Array(this.count);
    const rows = new Uint32Array(this.count);
    for (let row = 0; row < this.count; row++) {
      const value = key ? this.#columns[key][row] : this.#mean(outcome ?? "", row);
      order[row] = descending ? -value : value;
      tiers[row] = Number.isNaN(value) ? 2 : Number(isMeasure && this.#columns.ending[row] === 0);
      rows[row] = row;
    }
    rows.sort((a, b) => tiers[a] - tiers[b] || order[a] - order[b] || a - b);
    return Array.from(rows.subarray(offset, offset + limit), (row) => this.#episodeAt(row));
  }

  #rowOf(id: number): number | undefined {
    return id < this.count && this.#columns.episode[id] === id ? id : this.#displaced.get(id);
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

/** The same column or, if that is too short, a copy with room to spare. */
function withRoom<T extends Column>(column: T, rows: number): T {
  if (column.length >= rows) return column;
  const longer = new (column.constructor as new (length: number) => T)(Math.ceil(1.5 * rows));
  longer.set(column);
  return longer;
}
