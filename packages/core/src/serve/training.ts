// Decides which runs the trainer works on: those with something new to learn, a few at a time, each in its turn.
// A run that somebody asks about goes first.

import type { TrainingProgress } from "@elsewise/client";
import type { TrainerCalls } from "./children/calls.ts";
import { asElsewiseError } from "./children/channel.ts";
import type { Child } from "./children/child.ts";
import { Pacing } from "./pacing.ts";
import type { Run } from "./run.ts";
import { TrainingJob } from "./training-job.ts";

const TRAINING_SLOTS = 2;

/** A run keeps its slot at least this long while others wait, unless somebody asks about one of those. */
const TURN_MS = 20_000;
const RETRY_MS = { first: 2000, longest: 300_000 };

export class Training {
  /** When any job last reported progress. */
  lastProgress = -Infinity;
  readonly #trainer: Child<TrainerCalls>;
  readonly #idleMs: number;
  readonly #warn: (message: string) => void;
  readonly #jobs = new Map<Run, TrainingJob>();
  readonly #waiting = new Set<Run>();
  readonly #pacing = new Pacing();
  readonly #retries = new WeakMap<Run, { at: number; delay: number }>();
  readonly #clock: NodeJS.Timeout;
  #closed = false;

  constructor(trainer: Child<TrainerCalls>, idleMs: number, warn: (message: string) => void) {
    this.#trainer = trainer;
    this.#idleMs = idleMs;
    this.#warn = warn;
    this.#clock = setInterval(() => this.#endRestingJobs(), Math.min(1000, idleMs)).unref();
  }

  /** The run has new steps or a new policy, or somebody needs its model. */
  learn(run: Run): void {
    const job = this.#jobs.get(run);
    if (job && !job.stopped) return job.touch();
    if (
      run.steps === 0 ||
      run.spec?.policy_kind === "multi-agent" ||
      performance.now() < (this.#retries.get(run)?.at ?? 0)
    )
      return;
    if (this.#waiting.has(run)) return;
    this.#waiting.add(run);
    this.#schedule();
  }

  /** Somebody is asking about the run, so whatever it has to learn goes first. */
  prefer(run: Run): void {
    this.#pacing.noteQuestion(run);
    if (this.#waiting.has(run)) this.#schedule();
  }

  /** No snapshot will come by waiting. */
  willNotFinish(run: Run): boolean {
    const isBusy = run.producers.size > 0 || this.#jobs.has(run) || this.#waiting.has(run);
    return !run.spec || (run.problems.training !== undefined && !isBusy);
  }

  close(): void {
    this.#closed = true;
    clearInterval(this.#clock);
    for (const job of this.#jobs.values()) job.stop();
  }

  /** 2 for a run that is asked about and has no model, 1 for one that has, and 0 for the rest. */
  #urgency(run: Run): number {
    const askedLately = this.#pacing.askedLately(run);
    if (askedLately === undefined) return 0;
    return run.model ? Number(askedLately) : 2;
  }

  #schedule(): void {
    if (this.#closed) return;
    const queue = [...this.#waiting]
      .filter((run) => !this.#jobs.has(run) && this.#pacing.isDue(run))
      .sort((a, b) => this.#urgency(b) - this.#urgency(a));
    for (const run of queue.splice(0, TRAINING_SLOTS - this.#jobs.size)) void this.#train(run);
    // A job that is stopping will call this again.
    const jobs = [...this.#jobs.values()];
    if (queue.length > 0 && !jobs.some(({ stopped }) => stopped)) this.#makeRoom(this.#urgency(queue[0]), jobs);
  }

  #makeRoom(urgency: number, jobs: TrainingJob[]): void {
    if (urgency === 0) return;
    const isDone = ({ resting, owing }: TrainingJob): boolean => resting && !owing;
    const job = jobs.find(isDone) ?? jobs.find(({ run }) => this.#urgency(run) < urgency);
    if (!job) return;
    if (!isDone(job)) this.#waiting.add(job.run);
    job.stop();
  }

  #othersWait(): boolean {
    return [...this.#waiting].some((run) => this.#pacing.isDue(run));
  }

  #endRestingJobs(): void {
    const ms = Math.min(this.#othersWait() ? TURN_MS : Infinity, this.#idleMs);
    for (const job of this.#jobs.values()) if (job.hasRested(ms)) job.stop();
    this.#schedule();
  }

  async #train(run: Run): Promise<void> {
    const job = new TrainingJob(run);
    const { steps } = run;
    this.#waiting.delete(run);
    this.#jobs.set(run, job);
    try {
      await job.train(this.#trainer, (progress) => this.#report(job, progress));
      if (job.method === "fit" && run.steps > steps) this.#waiting.add(run);
    } catch (error) {
      if (!job.stopped) this.#failed(run, error);
    }
    this.#jobs.delete(run);
    this.#schedule();
  }

  #report(job: TrainingJob, progress: TrainingProgress): void {
    const { run } = job;
    this.lastProgress = performance.now();
    run.emit("progress", progress);
    if (!progress.snapshot) return;
    this.#retries.delete(run);
    run.model = progress.snapshot;
    run.problems.training = undefined;
    run.changed();
    if (job.method !== "follow") return;
    const workedMs = performance.now() - job.started;
    const isUnattended = this.#pacing.isUnattended(run);
    if (isUnattended) this.#pacing.restAfter(run, workedMs);
    if (isUnattended || (this.#othersWait() && workedMs > TURN_MS)) {
      this.#waiting.add(run);
      job.stop();
    }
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
