// The best few of a stream, with at most one for each key, in memory for twice that many.

export interface Ranked {
  score: number;
  /** Of two equal scores, the earlier step ranks first. */
  step: number;
}

export function bestFirst(a: Ranked, b: Ranked): number {
  return b.score - a.score || a.step - b.step;
}

export class Leaders<T extends Ranked> {
  readonly #size: number;
  #best = new Map<number | string, T>();
  /** What scores no more than this can no longer be among them. */
  floor = -Infinity;

  constructor(size: number) {
    this.#size = size;
  }

  /** Entries come in the order of their steps. */
  offer(key: number | string, entry: T): void {
    if (entry.score <= (this.#best.get(key)?.score ?? this.floor)) return;
    this.#best.set(key, entry);
    if (this.#best.size < 2 * this.#size) return;
    const kept = [...this.#best].sort(([, a], [, b]) => bestFirst(a, b)).slice(0, this.#size);
    this.#best = new Map(kept);
    this.floor = kept.at(-1)?.[1].score ?? Infinity;
  }

  ranked(): T[] {
    return [...this.#best.values()].sort(bestFirst).slice(0, this.#size);
  }
}
