// Against real Gymnasium environments. `.ci/simulator` installs them and runs this.

import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { frameAt } from "@elsewise/gym";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { importRun } from "../../src/run/import/index.ts";
import { RunReader } from "../../src/run/index.ts";
import { gymnasium, playerOf, Simulator } from "../../src/simulator/index.ts";
import { scratch } from "../run/steps.ts";

const PYTHON = process.env.SIMULATOR_PYTHON;
const HERE = import.meta.dirname;

async function recorded(id: string, steps = 100) {
  const folder = scratch();
  execFileSync(PYTHON!, [join(HERE, "toy_envs.py"), id, String(steps), join(folder, "a.npz")], { stdio: "ignore" });
  await importRun([join(folder, "a.npz")], join(folder, "run"));
  return RunReader.open(join(folder, "run"));
}

async function open(id: string, reader?: RunReader, workers = 1) {
  vi.stubEnv("ELSEWISE_PYTHON", process.env.ELSEWISE_PYTHON ?? PYTHON);
  vi.stubEnv("PYTHONPATH", HERE);
  vi.stubEnv("PYTHONDONTWRITEBYTECODE", "1");
  vi.stubEnv("WORKER_NOTES", scratch());
  onTestFinished(() => void vi.unstubAllEnvs());
  const simulator = await Simulator.open(
    reader ?? (await recorded(id)),
    gymnasium(id.includes(":") ? id : `toy_envs:${id}`),
    workers,
  );
  onTestFinished(() => simulator.close());
  return simulator;
}

/** What still runs in the process groups of this test's workers, each of which notes its own. */
function workers() {
  const groups = readdirSync(process.env.WORKER_NOTES!);
  const all = execFileSync("ps", ["-A", "-o", "pgid=,stat="], { encoding: "utf8" }).trim().split("\n");
  return all
    .map((line) => line.trim().split(/\s+/))
    .filter(([group, state]) => groups.includes(group) && state[0] !== "Z");
}

describe.skipIf(!PYTHON)("a Gymnasium simulator", () => {
  test.each([
    ["toy_envs:Walk-v0", "state"],
    ["toy_envs:Closure-v0", "fork"],
    ["Hopper-v5", "state"],
    ["LunarLander-v3", "state"],
    ["ALE/Pong-v5", "state"],
  ])("%s goes back by %s, exactly as by replay", async (id, restore) => {
    const simulator = await open(id);
    const actions = (await simulator.episodes.get(0)).actions;
    const { size } = simulator.choices;
    const some = (from: number) => [0, 1, 2, 3, 4].map((i) => actions.slice((from + i) * size, (from + i + 1) * size));
    const rollouts = [57, 9, 58, 41, 57, 90, 0].map((from, i) => ({
      from,
      actions: some(i),
      observe: "last" as const,
    }));
    const fast = await simulator.run(rollouts);
    expect(simulator.restore).toBe(restore);
    const plain = await simulator.run(rollouts, { plain: true });
    const bytes = ({ rewards, observations: [x] }) => [
      rewards,
      Buffer.from(x.buffer, x.byteOffset, x.byteLength).toString("base64"),
    ];
    expect(fast.map(bytes)).toEqual(plain.map(bytes));
    expect(workers()).not.toEqual([]);
    await simulator.close();
    await expect.poll(workers, { timeout: 10_000 }).toEqual([]);
  });

  test("the agent plays to the end, the same on two workers as on one", async () => {
    const reader = await recorded("CartPole-v1");
    const ask = vi.fn(([x], count) => ({
      logits: Float32Array.from({ length: 2 * count }, (_, i) => (i % 2) * x[4 * (i >> 1) + 2]),
    }));
    const player = playerOf({ version: null, ask }, reader.layout);
    const rollouts = [0, 3, 50].map((from) => ({ from, actions: [[1], null, [0]], agentSteps: Infinity }));
    const one = await (await open("CartPole-v1", reader)).run(rollouts, { player });
    expect(one[0].terminated).toBe(true);
    expect(one[0].actions.slice(3)).toEqual(one[0].preferred.slice(3));
    expect(one[0].return).toBe(one[0].actions.length);
    expect(await (await open("CartPole-v1", reader, 2)).run(rollouts, { player })).toEqual(one);
  });

  test("a state that is set is completed by the simulator", async () => {
    const simulator = await open("Pendulum-v1");
    const [{ observations, standing }] = await simulator.run([
      { from: 5, observation: Float64Array.of(3, 4, 9), observe: "last" },
    ]);
    expect([...observations[0]]).toEqual([0.6, 0.8, 9].map(Math.fround));
    expect(standing).toEqual({ ended: false, overlap: 0, overreach: 1 });

    const body = await open("Hopper-v5");
    const [start] = await body.run([{ from: 5, observe: "last" }]);
    const sunk = frameAt(body.layout, start.observations, 0).fill(0.6, 0, 1);
    const [set] = await body.run([{ from: 5, observation: sunk, observe: "last" }]);
    expect(set.observations[0]).toEqual(sunk);
    expect(set.standing).toMatchObject({ ended: true, overlap: expect.toSatisfy((depth) => depth > 0.3) });
  });

  test("it draws every so many steps, and the last", async () => {
    const simulator = await open("CartPole-v1");
    const { images } = await simulator.draw({ from: 2, actions: [[0], [0], [0]] }, { every: 2, width: 300 });
    expect(images.map(({ time, width, height, rgb }) => [time, width, height, rgb.length])).toEqual(
      [0, 2, 3].map((time) => [time, 300, 200, 180_000]),
    );
    expect(Buffer.compare(images[0].rgb, images[2].rgb)).not.toBe(0);
  });

  test.each([
    ["Crash-v0", "it crashed with SIGABRT"],
    ["Hang-v0", "it hangs: no step in 2 s"],
    ["Raise-v0", "ValueError: no such move"],
    ["Noise-v0", "is not deterministic"],
    [
      "Drift-v0",
      "does not match the run: when episode 0 is played again from its seed with the recorded actions, at step 1,",
    ],
  ])("%s gets a clear error, and leaves no process", async (id, message) => {
    vi.stubEnv("ELSEWISE_SIMULATOR_TIMEOUT", id === "Hang-v0" ? "2" : "");
    const simulator = await open(`toy_envs:${id}`, await recorded("toy_envs:Walk-v0"));
    await expect(simulator.run([{ from: 20, actions: [[2]] }])).rejects.toThrow(message);
    await simulator.close();
    await expect.poll(workers, { timeout: 10_000 }).toEqual([]);
  });

  test("a worker that hangs does not outlive a command that is killed", async () => {
    const { episodes } = await open("toy_envs:Walk-v0");
    vi.stubEnv("WORKER_NOTES", scratch());
    const script = `
      import { gymnasium, simulatorOnDemand } from "${new URL("../../dist/simulator/index.js", import.meta.url)}";
      const simulator = await simulatorOnDemand(process.argv[1], gymnasium("toy_envs:Hang-v0")).get();
      await simulator.run([{ from: 1 }]);
      void simulator.run([{ from: 1, actions: [[2]] }]);
      setTimeout(() => process.kill(process.pid, "SIGKILL"), 500);`;
    const { signal } = spawnSync(process.execPath, ["--input-type=module", "-e", script, episodes.reader.folder]);
    expect([signal, readdirSync(process.env.WORKER_NOTES!).length]).toEqual(["SIGKILL", 1]);
    await expect.poll(workers, { timeout: 10_000 }).toEqual([]);
  });

  test("another environment, an unknown one and a missing Python are refused", async () => {
    const reader = await recorded("toy_envs:Walk-v0");
    await expect(open("CartPole-v1", reader)).rejects.toThrow("its observations have the shape (4), and the run's (1)");
    await expect(open("Nothing-v0", reader)).rejects.toThrow('cannot make the environment "toy_envs:Nothing-v0"');
    vi.stubEnv("ELSEWISE_PYTHON", "/no/python");
    await expect(open("CartPole-v1", reader)).rejects.toThrow("cannot run /no/python");
  });
});
