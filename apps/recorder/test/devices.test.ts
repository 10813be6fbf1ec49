import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createRandom } from "@elsewise/gym";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { DEVICES } from "../../../packages/engine/test/devices.ts";

const BIN = fileURLToPath(new URL("../bin/elsewise.js", import.meta.url));
const cwd = mkdtempSync(join(tmpdir(), "elsewise-devices-"));
afterAll(() => rmSync(cwd, { recursive: true }));

const elsewise = (line, env = process.env) =>
  spawnSync(process.execPath, [BIN, ...line.split(" ")], { cwd, env, encoding: "utf8" });
function resultOf(line) {
  const { status, stdout, stderr } = elsewise(`${line} --json`);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

const random = createRandom(3);
const picture = (pixel) => Array.from({ length: 5 }, (_, y) => Array.from({ length: 5 }, (_, x) => [pixel(y, x)]));

/** One run for each kind of part that a model can have. `value` is the agent. */
const RUNS = {
  vector: { observe: () => [random.normal(), random.normal()], value: ([first]) => first },
  cells: {
    observe: (at = random.integer(25)) => picture((y, x) => 5 * y + x === at),
    value: (rows) => rows.findIndex((row) => row.flat().some(Boolean)),
  },
  patches: {
    observe: (light = random.uniform()) => picture(() => light + 0.05 * random.uniform()),
    value: (rows) => rows.flat(2).reduce((sum, pixel) => sum + pixel / 25, 0),
  },
};

beforeAll(() => {
  for (const [name, { observe, value }] of Object.entries(RUNS)) {
    const observations = Array.from({ length: 600 }, () => observe());
    const step = (observation, i) =>
      JSON.stringify({ observation, value: value(observation), terminated: i % 20 === 19 });
    writeFileSync(join(cwd, `${name}.jsonl`), observations.map(step).join("\n"));
    RUNS[name].values = observations.map(value);
    expect(elsewise(`import ${name}.jsonl --out ${name}`).status).toBe(0);
  }
});

describe.each(DEVICES)("on %s", (device) => {
  test.each(Object.keys(RUNS))("a %s model learns, and its search agrees with the CPU's and with the agent", (name) => {
    const { snapshot } = resultOf(`train ${name} --effort 0.1 --device ${device}`);
    expect(snapshot.held_out.errors.value).toBeLessThan(0.02);

    const { value, values } = RUNS[name];
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const question = `explain ${name} --step ${values.indexOf(low)} --up ${(high - low) / 3}`;
    expect(value(resultOf(`${question} --device ${device}`).observation)).toBeGreaterThan(low + (high - low) / 4);
    const [here, there] = [device, "cpu"].map((on) => resultOf(`${question} --method gradient --raw --device ${on}`));
    expect(here.found).toBe(there.found);
    if (here.found) expect(value(here.observation)).toBeCloseTo(value(there.observation), 1);
  });
});

test("the default says which device it chose", () => {
  expect(elsewise("train vector --effort 0.1").stderr).toContain("Training on cpu: the model is too small");
});

// Each of these hides any GPU that the machine has.
const WITHOUT_GPU = {
  ...process.env,
  ELSEWISE_SOFTWARE_GPU: "",
  CUDA_VISIBLE_DEVICES: "",
  VK_LOADER_DRIVERS_DISABLE: "*",
};

test.runIf(process.platform === "linux").each([
  ["train vector", "webgpu"],
  ["explain vector --step 0 --up", "cuda"],
  ["evaluate vector", "tfjs-gpu"],
  ["serve --port 0", "webgpu"],
])("%s refuses %s in one line when it is not there", (command, device) => {
  const { status, stdout, stderr } = elsewise(`${command} --device ${device}`, WITHOUT_GPU);
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(new RegExp(`^error: the device ${device} is not available: .+\n$`));
});
