// Keeps open the few things that were used last.

interface Item<T> {
  opening: Promise<T>;
  users: number;
  weight: number;
}

export class Cache<T> {
  readonly #items = new Map<string | number, Item<T>>();
  readonly #room: number;
  readonly #close?: (value: T) => unknown;
  readonly #weigh: (value: T) => number;

  /** `room` is in the units of `weigh`, which counts items by default. The last to be used stays, whatever it weighs. */
  constructor(room: number, close?: (value: T) => unknown, weigh: (value: T) => number = () => 1) {
    this.#room = room;
    this.#close = close;
    this.#weigh = weigh;
  }

  /** Nothing is closed while it is in use, and what failed to open is tried again next time. */
  async use<R>(key: string | number, open: () => Promise<T>, work: (value: T) => Promise<R>): Promise<R> {
    const item = this.#items.get(key) ?? { opening: open(), users: 0, weight: 0 };
    this.#items.delete(key);
    this.#items.set(key, item);
    item.users++;
    try {
      const value = await item.opening.catch((error) => {
        if (this.#items.get(key) === item) this.#items.delete(key);
        throw error;
      });
      item.weight = this.#weigh(value);
      this.#makeRoom();
      return await work(value);
    } finally {
      item.users--;
      this.#makeRoom();
    }
  }

  async close(): Promise<void> {
    const items = [...this.#items.values()];
    this.#items.clear();
    await Promise.allSettled(items.map(({ opening }) => opening.then(this.#close)));
  }

  #makeRoom(): void {
    const items = [...this.#items];
    let total = items.reduce((sum, [, { weight }]) => sum + weight, 0);
    for (const [key, { opening, users, weight }] of items.slice(0, -1)) {
      if (total <= this.#room || users > 0) continue;
      total -= weight;
      this.#items.delete(key);
      void opening.then(this.#close).catch(() => {});
    }
  }
}
