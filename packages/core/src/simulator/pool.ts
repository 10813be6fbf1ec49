// Lends out a simulator's copies. They are opened when they are first needed, and replaced when they are lost.

import { ElsewiseError } from "@elsewise/client";
import pLimit, { type LimitFunction } from "p-limit";
import type { Copy } from "./copy.ts";

/** After so many copies have crashed or hung, further work fails at once for a while. */
const MOST_LOSSES = 2;
const RETRY_AFTER_MS = 60_000;

export class Pool {
  private readonly open: () => Promise<Copy>;
  private readonly limit: LimitFunction;
  /** Each with the episode that it last played, of which it may have kept points. */
  private readonly idle = new Map<Copy, number>();
  private readonly all = new Set<Promise<Copy>>();
  private losses = 0;
  private failure?: { error: unknown; until: number };

  constructor(size: number, open: () => Promise<Copy>) {
    this.open = open;
    this.limit = pLimit(size);
  }

  use<T>(episode: number, work: (copy: Copy) => Promise<T>): Promise<T> {
    return this.limit(async () => {
      const copy = await this.take(episode);
      try {
        return await work(copy);
      } catch (error) {
        const isLost = copy.isGone && error instanceof ElsewiseError && error.code === "unavailable";
        if (isLost && ++this.losses >= MOST_LOSSES) this.giveUp(error);
        throw error;
      } finally {
        if (copy.isGone) await copy.close();
        else this.idle.set(copy, episode);
      }
    });
  }

  async close(): Promise<void> {
    this.failure = { error: new ElsewiseError("cancelled", "the simulator was closed"), until: Infinity };
    await Promise.allSettled([...this.all].map(async (copy) => (await copy).close()));
  }

  private async take(episode: number): Promise<Copy> {
    if (this.failure && Date.now() < this.failure.until) throw this.failure.error;
    for (const copy of this.idle.keys()) if (copy.isGone) this.idle.delete(copy);
    const idle = [...this.idle.keys()];
    const ready = idle.find((copy) => this.idle.get(copy) === episode) ?? idle[0];
    if (ready) {
      this.idle.delete(ready);
      return ready;
    }
    const opening = this.open();
    this.all.add(opening);
    return opening.catch((error) => {
      this.giveUp(error);
      throw error;
    });
  }

  private giveUp(error: unknown): void {
    if (this.failure?.until !== Infinity) this.failure = { error, until: Date.now() + RETRY_AFTER_MS };
    this.losses = 0;
  }
}
