import { expect, it, onTestFinished, vi } from "vitest";
import { Run } from "../../src/serve/run.ts";
import { Training } from "../../src/serve/training.ts";

/** A scheduler over a trainer whose jobs go on until they are stopped. */
function sweep(count) {
  const jobs = new Map();
  const trainer = {
    call: (method, { name }, { signal, onEvent }) =>
      new Promise((resolve) => {
        jobs.set(name, onEvent);
        signal.addEventListener("abort", () => resolve(jobs.delete(name)));
      }),
  };
  const training = new Training(trainer, 120_000, () => {});
  onTestFinished(() => training.close());
  const runs = Array.from({ length: count }, (_, i) => Object.assign(new Run("runs", `${i}`), { steps: 9, spec: {} }));
  for (const run of runs) {
    run.producers.set("p", { witness: {} });
    training.learn(run);
  }
  const trains = (...names) => vi.waitFor(() => expect([...jobs.keys()].sort()).toEqual(names));
  return { training, runs, trains, publish: (name) => jobs.get(name)({ snapshot: { model_version: 1 } }) };
}

it("gives a run that is asked about the slot of one that rests", async () => {
  const { training, runs, trains, publish } = sweep(9);
  await trains("0", "1");
  publish("1");
  training.prefer(runs[8]);
  await trains("0", "8");
});

it("interrupts a run that nobody asks about, but never one that somebody waits for", async () => {
  const { training, runs, trains, publish } = sweep(9);
  for (const i of [8, 7, 6]) training.prefer(runs[i]);
  await trains("6", "7");
  publish("7");
  await trains("6", "8");
});
