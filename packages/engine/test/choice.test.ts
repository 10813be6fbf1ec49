import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { tryDevice } from "../src/devices/trial.ts";
import { compile, next, tf } from "../src/index.ts";
import { graphOf } from "../src/rows.ts";
import { DEVICES } from "./devices.ts";

const step = ({ weights, x }) => ({ [next("weights")]: tf.tanh(tf.matMul(weights, x)) });
const specsFor = (n) => ({ weights: { shape: [n, n] }, x: { shape: [n, n] } });

/** A choice is remembered by size, so each test takes a size of its own. */
async function choiceFor(n, options = { repeated: true }) {
  const onDevice = vi.fn();
  const program = await compile(step, specsFor(n), {
    ...options,
    onDevice,
    state: { weights: new Float32Array(n * n) },
  });
  await program.dispose();
  return onDevice.mock.calls;
}

function mockCards(lines) {
  const folder = mkdtempSync(join(tmpdir(), "elsewise-smi-"));
  writeFileSync(join(folder, "nvidia-smi"), `#!/bin/sh\nprintf '${lines.join("\\n")}\\n'`, { mode: 0o755 });
  vi.stubEnv("PATH", folder + delimiter + process.env.PATH);
}

afterEach(() => vi.unstubAllEnvs());

test("a small model trains on the CPU, and says why", async () => {
  expect(await choiceFor(8)).toEqual([["cpu", "the model is too small to gain from a GPU"]]);
});

test("there is nothing to choose for a search, or for a device that was named", async () => {
  expect(await choiceFor(200, {})).toEqual([]);
  expect(await choiceFor(200, { repeated: true, device: "cpu" })).toEqual([]);
});

test.each([
  [201, ["30000, 81559, 0"]],
  [202, ["4, 81559, 0", "600, 81559, 35"]],
  [203, ["[N/A], [N/A], 0"]],
])("a GPU that may be in use is left alone (%i, %j)", async (n, cards) => {
  mockCards(cards);
  expect(await choiceFor(n)).toEqual([["cpu", "another program is using the GPU"]]);
});

test("an idle GPU is not taken to be in use", async () => {
  mockCards(["4, 81559, 0", "300, 8192, 2"]);
  expect(await choiceFor(204)).toEqual([[expect.any(String), expect.not.stringContaining("another program")]]);
});

test.each(DEVICES.filter((device) => device !== "tfjs-gpu"))("a trial times a step on %s", async (device) => {
  const graph = graphOf(step, specsFor(64));
  const { seconds } = await tryDevice({ device, software: true, step: { graph, state: ["weights"] } });
  expect(seconds).toBeGreaterThan(0);
});

test("an unknown device is named", async () => {
  await expect(compile(step, specsFor(2), { device: "gpu" })).rejects.toThrow(/must be one of auto, .*\(got gpu\)/);
});

describe.runIf(process.env.ELSEWISE_SOFTWARE_GPU)("where the GPU is emulated", () => {
  test.each(DEVICES)("%s does not count unless that is allowed", async (device) => {
    expect(await tryDevice({ device, software: false })).toEqual({
      problem: expect.stringMatching(/no (graphics card|GPU)/),
    });
  });

  test("the default stays on the CPU", async () => {
    expect(await choiceFor(205)).toEqual([["cpu", expect.stringContaining("no GPU")]]);
  });
});
