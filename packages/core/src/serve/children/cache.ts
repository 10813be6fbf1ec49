// What a child keeps open for the few runs that were asked about last.

interface Item<T> {
  opening: Promise<T>;
  users: number;
}

export class Cache<T> {
  readonly #items = new Map<string, Item<T>>();
  readonly #size: number;
  readonly #close?: (value: T) => unknown;

  constructor(size: number, close?: (value: T) => unknown) {
    this.#size = size;
    this.#close = close;
  }

  /** Nothing is closed while it is in use, and what failed to open is tried again next time. */
  async use<R>(key: string, open: () => Promise<T>, work: (value: T) => Promise<R>): Promise<R> {
    const item = this.#items.get(key) ?? { opening: open(), users: 0 };
    this.#items.delete(key);
    this.#items.set(key, item);
    item.users++;
    try {
      const value = await item.opening.catch((error) => {
        if (this.#items.get(key) === item) this.#items.delete(key);
        throw error;
      });
      return await work(value);
    } finally {
      item.users--;
      for (const [oldest, { opening, users }] of this.#items) {
        if (this.#items.size <= this.#size || users > 0) continue;
        this.#items.delete(oldest);
        void opening.then(this.#close).catch(() => {});
      }
    }
  }
}
