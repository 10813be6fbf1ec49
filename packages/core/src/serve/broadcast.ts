// Sends a run's new steps to all who subscribe to them. Each event is made and encoded once.

import { setTimeout as sleep } from "node:timers/promises";
import type { FeedCalls } from "./children/calls.ts";
import { asElsewiseError } from "./children/channel.ts";
import type { Child } from "./children/child.ts";
import type { EventQueue } from "./outbox.ts";
import type { Run } from "./run.ts";

const EVENT_STEPS = 8192;
/** A broadcast that is further behind than this jumps ahead. */
const MOST_LAG = 128 * EVENT_STEPS;

export class Broadcast {
  readonly #queues = new Set<EventQueue>();
  readonly #stop = new AbortController();
  /** Rejects when the broadcast cannot go on. */
  readonly ended: Promise<void>;

  constructor(run: Run, observations: boolean, feed: Child<FeedCalls>) {
    this.ended = this.#run(run, observations, feed);
    this.ended.catch(() => {});
  }

  add(queue: EventQueue): void {
    this.#queues.add(queue);
  }

  /** Returns whether that was the last subscriber, which ends the broadcast. */
  remove(queue: EventQueue): boolean {
    this.#queues.delete(queue);
    if (this.#queues.size === 0) this.#stop.abort();
    return this.#queues.size === 0;
  }

  async #run(run: Run, observations: boolean, feed: Child<FeedCalls>): Promise<void> {
    const { signal } = this.#stop;
    for (let from = run.steps; ;) {
      await run.until(() => (from = Math.min(from, run.steps)) < run.steps, signal);
      const skipped = Math.ceil((run.steps - from - MOST_LAG) / EVENT_STEPS);
      if (skipped > 0) {
        from += skipped * EVENT_STEPS;
        for (const queue of this.#queues) queue.skip(skipped);
      }
      const request = { run: run.ref, from, to: Math.min(run.steps, from + EVENT_STEPS), observations };
      const { next, event } = await feed.call("read", request, { signal }).catch((error) => {
        if (asElsewiseError(error).code !== "unavailable") throw error;
        return { next: from, event: undefined };
      });
      from = next;
      const started = performance.now();
      if (event) for (const queue of this.#queues) queue.push(event);
      // However many subscribe, they get at most a fifth of this process's time.
      await sleep(4 * (performance.now() - started), undefined, { signal });
    }
  }
}
