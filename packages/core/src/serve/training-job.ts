// One run's turn with the trainer.

import type { TrainingProgress } from "@elsewise/client";
import type { TrainerCalls } from "./children/calls.ts";
import type { Child } from "./children/child.ts";
import type { Run } from "./run.ts";

/** A round is silent while it reads the run, so a job that owes a snapshot is given this much longer. */
const OWED_MS = 60_000;

export class TrainingJob {
  readonly run: Run;
  /** A finished run with no model is fitted once, as `elsewise train` would. Any other may grow. */
  readonly method: "fit" | "follow";
  readonly started = performance.now();
  /** When it last reported, or the run last had something new for it. */
  lastActive = this.started;
  /** It has a model, and is not known to be in a round. */
  resting = false;
  /** The run may have something that its last snapshot lacks. */
  owing = true;
  readonly #stop = new AbortController();

  constructor(run: Run) {
    this.run = run;
    this.method = run.producers.size === 0 && !run.model ? "fit" : "follow";
  }

  get stopped(): boolean {
    return this.#stop.signal.aborted;
  }

  stop(): void {
    this.#stop.abort();
  }

  /** The run has new steps or a new policy. */
  touch(): void {
    this.owing = true;
    this.lastActive = performance.now();
  }

  hasRested(ms: number): boolean {
    return (
      this.method === "follow" && this.resting && performance.now() - this.lastActive > ms + (this.owing ? OWED_MS : 0)
    );
  }

  /** Resolves when the run is fitted, or a followed one is stopped. */
  async train(trainer: Child<TrainerCalls>, onProgress: (progress: TrainingProgress) => void): Promise<void> {
    const { run } = this;
    let { witness } = run;
    const onEvent = (progress: TrainingProgress | "started"): void => {
      this.lastActive = performance.now();
      if (progress === "started") this.resting = run.model !== null;
      else {
        this.resting = progress.snapshot !== undefined;
        this.owing = !this.resting;
        onProgress(progress);
      }
    };
    const onChange = (): void => {
      if (witness === run.witness) return;
      witness = run.witness;
      trainer.call("offer", run.ref).catch(() => {});
    };
    run.on("change", onChange);
    await trainer
      .call(this.method, run.ref, { signal: this.#stop.signal, onEvent })
      .finally(() => run.off("change", onChange));
  }
}
