// The audits, comparisons and checks that are under way or done. All who ask for the same one share it.

import { once } from "node:events";
import { type AuditJob, encodeMessage } from "@elsewise/client";
import type { AuditCalls, Encoded, RunRef } from "./children/calls.ts";
import type { Child } from "./children/child.ts";
import type { EventQueue } from "./outbox.ts";

interface Shared {
  latest: Encoded;
  queues: Set<EventQueue>;
  stop: AbortController;
  ended: Promise<void>;
  isDone: boolean;
}

const KEPT_RESULTS = 16;
/** A job that nobody follows goes on for this long, so that a page can be reloaded. */
const UNFOLLOWED_MS = 3000;

export class Audits {
  readonly #child: Child<AuditCalls>;
  readonly #jobs = new Map<string, Shared>();

  constructor(child: Child<AuditCalls>) {
    this.#child = child;
  }

  /** Sends the job's progress and then its result. Throws if it fails, and returns when `signal` aborts. */
  async follow(run: RunRef, job: AuditJob, queue: EventQueue, signal: AbortSignal): Promise<void> {
    const key = keyOf(run, job);
    const shared = this.#jobs.get(key) ?? this.#start(key, run, job);
    const left = once(signal, "abort");
    shared.queues.add(queue);
    queue.push(shared.latest);
    try {
      await Promise.race([shared.ended.then(() => left), left]);
    } finally {
      shared.queues.delete(queue);
      setTimeout(() => this.#abandon(key, shared), UNFOLLOWED_MS).unref();
    }
  }

  #start(key: string, run: RunRef, job: AuditJob): Shared {
    const stop = new AbortController();
    const tell = (event: Encoded): void => {
      shared.latest = event;
      for (const queue of shared.queues) queue.push(event);
    };
    const examine = async (): Promise<void> => {
      tell(await this.#child.call("examine", { run, job }, { signal: stop.signal, onEvent: tell }));
      shared.isDone = true;
      const done = [...this.#jobs].filter(([, { isDone }]) => isDone);
      for (const [oldest] of done.slice(0, -KEPT_RESULTS)) this.#jobs.delete(oldest);
    };
    const latest = encodeMessage({ share: 0, title: "starting" });
    const shared: Shared = { latest, queues: new Set(), stop, ended: examine(), isDone: false };
    shared.ended.catch(() => this.#abandon(key, shared, true));
    this.#jobs.set(key, shared);
    return shared;
  }

  #abandon(key: string, shared: Shared, hasFailed = false): void {
    if (!hasFailed && (shared.isDone || shared.queues.size > 0)) return;
    shared.stop.abort();
    if (this.#jobs.get(key) === shared) this.#jobs.delete(key);
  }
}

/** All that the result depends on. A job with a file is never shared, since this process has no time to hash one. */
function keyOf({ key, steps, policy, witness, simulator }: RunRef, job: AuditJob): string {
  const policies = [job.agent, "against" in job ? job.against : undefined];
  if (job.topic === "check" || policies.some((named) => typeof named === "object")) return crypto.randomUUID();
  return JSON.stringify([key, steps, policy, witness, simulator?.key, job.topic, job.seed, policies]);
}
