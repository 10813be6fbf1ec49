// Decides which runs the trainer works on: those with something new to learn, a few at a time, each in its turn.

import type { TrainingProgress } from "@elsewise/client";
import type { TrainerCalls } from "./children/calls.ts";
import { asElsewiseError } from "./children/channel.ts";
import type { Child } from "./children/child.ts";
import type { Run } from "./run.ts";

const TRAINING_SLOTS = 2;

/** A run keeps its slot at least this long while others wait. */
const TURN_MS = 20_000;
const OWED_MS = 60_000;
const RETRY_MS = { first: 2000, longest: 300_000 };

interface Job {
  stop: AbortController;
  /** Restarts the clock that ends a job with nothing left to do. */
  touch(): void;
}

export class Training {
  readonly #trainer: Child<TrainerCalls>;
  readonly #idleMs: number;
  readonly #warn: (message: string) => void;
  readonly #jobs = new Map<Run, Job>();
  readonly #waiting = new Set<Run>();
  readonly #retries = new WeakMap<Run, { at: number; delay: number }>();
  #closed = false;

  constructor(trainer: Child<TrainerCalls>, idleMs: number, warn: (message: string) => void) {
    this.#trainer = trainer;
    this.#idleMs = idleMs;
    this.#warn = warn;
  }

  /** The run has new steps or a new policy, or somebody needs its model. */
  learn(run: Run): void {
    const job = this.#jobs.get(run);
    if (job && !job.stop.signal.aborted) return job.touch();
    if (run.steps === 0 || run.spec?.policy_kind || performance.now() < (this.#retries.get(run)?.at ?? 0)) return;
    this.#waiting.add(run);
    this.#fill();
  }

  /** No snapshot will come by waiting. */
  willNotFinish(run: Run): boolean {
    const isBusy = run.producers.size > 0 || this.#jobs.has(run) || this.#waiting.has(run);
    return !run.spec || (run.problems.training !== undefined && !isBusy);
  }

  close(): void {
    this.#closed = true;
    for (const job of this.#jobs.values()) job.stop.abort();
  }

  #fill(): void {
    for (const run of this.#waiting) {
      if (this.#closed || this.#jobs.size >= TRAINING_SLOTS) return;
      if (!this.#jobs.has(run) && this.#waiting.delete(run)) void this.#train(run);
    }
  }

  async #train(run: Run): Promise<void> {
    const stop = new AbortController();
    const started = performance.now();
    // A finished run with no model is fitted once, as `elsewise train` would. Any other may grow.
    const method = run.producers.size === 0 && !run.model ? "fit" : "follow";
    const { steps } = run;
    let { witness } = run;
    // A round is silent while it reads the run, so a job that owes a snapshot is given longer.
    let [resting, owing, lastActive] = [false, true, started];
    const endIfIdle = (): void => {
      const patience = Math.min(this.#waiting.size > 0 ? TURN_MS : Infinity, this.#idleMs) + (owing ? OWED_MS : 0);
      if (method === "follow" && resting && performance.now() - lastActive > patience) stop.abort();
    };
    const clock = setInterval(endIfIdle, Math.min(1000, this.#idleMs));
    const onEvent = (progress: TrainingProgress | "started"): void => {
      lastActive = performance.now();
      if (progress === "started") return void (resting = run.model !== null);
      resting = progress.snapshot !== undefined;
      owing = !resting;
      run.emit("progress", progress);
      if (!progress.snapshot) return;
      this.#retries.delete(run);
      run.model = progress.snapshot;
      run.problems.training = undefined;
      run.changed();
      if (method === "follow" && this.#waiting.size > 0 && lastActive - started > TURN_MS) {
        this.#waiting.add(run);
        stop.abort();
      }
    };
    const onChange = (): void => {
      if (witness === run.witness) return;
      witness = run.witness;
      this.#trainer.call("offer", run.ref).catch(() => {});
    };
    this.#jobs.set(run, { stop, touch: () => ([owing, lastActive] = [true, performance.now()]) });
    run.on("change", onChange);
    try {
      await this.#trainer.call(method, run.ref, { signal: stop.signal, onEvent });
      if (method === "fit" && run.steps > steps) this.#waiting.add(run);
    } catch (error) {
      if (!stop.signal.aborted) this.#failed(run, error);
    }
    clearInterval(clock);
    run.off("change", onChange);
    this.#jobs.delete(run);
    this.#fill();
  }

  #failed(run: Run, error: unknown): void {
    const { code, message } = asElsewiseError(error);
    // The process died, and its replacement has a back-off of its own.
    if (code === "unavailable" && this.#trainer.pid === undefined) return void this.#waiting.add(run);
    const delay = Math.min(RETRY_MS.longest, 2 * (this.#retries.get(run)?.delay ?? RETRY_MS.first / 2));
    this.#retries.set(run, { at: performance.now() + delay, delay });
    if (run.problems.training !== message) this.#warn(`training on "${run.name}" has stopped: ${message}`);
    run.problems.training = message;
    run.changed();
    const steps = run.steps;
    // Trying again makes sense only with more data, or at the next question.
    setTimeout(() => run.steps > steps && this.learn(run), delay + 1).unref();
  }
}
