import { expect, it, onTestFinished, vi } from "vitest";
import { Run } from "../../src/serve/run.ts";
import { Training } from "../../src/serve/training.ts";

/** A scheduler over a trainer whose jobs go on until they are stopped. */
function sweep(count, updated = 0) {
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
    run.updated = updated;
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

it("trains for a twentieth of the time while an agent trains and nobody looks", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const { training, runs, trains, publish } = sweep(1, Date.now());
  const [run] = runs;
  const sendFor = async (seconds) => {
    for (let second = 0; second < seconds; second++) {
      run.updated = Date.now();
      training.learn(run);
      await vi.advanceTimersByTimeAsync(1000);
    }
  };
  await sendFor(29);
  await trains();
  await sendFor(3);
  await trains("0");
  publish("0");
  await sendFor(36);
  await trains();
  await sendFor(4);
  await trains("0");
  publish("0");
  await sendFor(1);
  await trains();

  training.prefer(run);
  publish("0");
  await sendFor(1);
  await trains("0");
});

it.each([
  ["follows its model", (run) => run.on("progress", () => {})],
  ["ends the training", (run) => (run.producers.get("p").paused = true)],
  ["stops sending steps", (run) => (run.updated -= 6000)],
])("trains within a second when somebody %s", async (_, act) => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const { runs, trains } = sweep(1, Date.now());
  await trains();
  act(runs[0]);
  await vi.advanceTimersByTimeAsync(1000);
  await trains("0");
});
