// Keeps the trainer nearly idle while an agent trains and nobody looks. Even on a core of its own, and at a low
// priority, it would take caches, memory bandwidth and clock speed from that training.

import type { Run } from "./run.ts";

/** Of the time, while a run is unattended. */
const TRAINER_SHARE = 0.05;
const REST_MS = { first: 30_000, longest: 600_000 };
/** A run counts as asked about for this long after a question. */
const ASKED_MS = 60_000;
/** A producer that has sent no steps for this long is taken not to be training. */
const SILENT_MS = 5000;

type Paced = Pick<Run, "isLive" | "updated" | "listenerCount">;

export class Pacing {
  readonly #askedAt = new WeakMap<Paced, number>();
  readonly #restsUntil = new WeakMap<Paced, number>();

  noteQuestion(run: Paced): void {
    this.#askedAt.set(run, performance.now());
  }

  /** Undefined if nobody has ever asked. */
  askedLately(run: Paced): boolean | undefined {
    const askedAt = this.#askedAt.get(run);
    return askedAt === undefined ? undefined : performance.now() - askedAt < ASKED_MS;
  }

  /** Its agent is training, and nobody asks about it or follows its model. */
  isUnattended(run: Paced): boolean {
    const isTraining = run.isLive && Date.now() - run.updated < SILENT_MS;
    return isTraining && !this.askedLately(run) && run.listenerCount("progress") === 0;
  }

  /** The first call starts the run's first rest. */
  isDue(run: Paced): boolean {
    const until = this.#restsUntil.get(run) ?? performance.now() + REST_MS.first;
    this.#restsUntil.set(run, until);
    return performance.now() >= until || !this.isUnattended(run);
  }

  restAfter(run: Paced, workedMs: number): void {
    const rest = Math.min(REST_MS.longest, workedMs * (1 / TRAINER_SHARE - 1));
    this.#restsUntil.set(run, performance.now() + rest);
  }
}
