// Answers about recorded agents, scored by those agents. `.ci/judge` installs what the judge needs and runs this.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { cwd, elsewise } from "./command.ts";

const SHARED = fileURLToPath(new URL("../../../../shared", import.meta.url));
const PYTHON = process.env.JUDGE_PYTHON;

test.concurrent.for([
  { name: "cartpole", witnessed: { distance: 0.77, changed: 1.3 }, alone: { good: 0.98, distance: 0.82 } },
  { name: "acrobot", witnessed: { distance: 0.62, changed: 2.8 }, alone: { good: 0.97, distance: 0.84 } },
  { name: "canniballs", witnessed: { distance: 0.47, changed: 2.2 }, alone: { good: 0.96, distance: 0.7 } },
])("$name", { timeout: 900_000 }, async ({ name, ...targets }, { skip }) => {
  skip(!PYTHON || !existsSync(join(SHARED, "judge")), "it needs JUDGE_PYTHON and ../shared/judge");
  const [source, file] = [join(SHARED, "cases", name), join(cwd, `${name}.jsonl`)];
  const score = async (...options) => {
    const { stdout } = await elsewise("explain", name, "--queries", join(source, "queries.jsonl"), ...options);
    await writeFile(file, stdout);
    const scores = await promisify(execFile)(PYTHON, ["-B", join(SHARED, "judge/judge.py"), source, file]);
    const calls = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).witness_calls);
    return { ...JSON.parse(scores.stdout), calls: calls.reduce((a, b) => a + b) / calls.length };
  };
  await elsewise("import", join(source, "recording.npz"), "--out", name);
  await elsewise("train", name);

  expect(await score("--method", "nun")).toMatchObject({ true: 1, distance: 1 });

  const alone = await score();
  expect(Math.min(alone.good, alone.precision)).toBeGreaterThanOrEqual(targets.alone.good);
  expect(alone.distance).toBeLessThanOrEqual(targets.alone.distance);

  const witnessed = await score("--agent", join(source, "agent.onnx"));
  expect(witnessed.precision).toBe(1);
  expect(witnessed.good).toBeGreaterThanOrEqual(0.99);
  expect(witnessed.distance).toBeLessThanOrEqual(targets.witnessed.distance);
  expect(witnessed.changed).toBeLessThanOrEqual(targets.witnessed.changed);
  expect(witnessed.calls).toBeLessThanOrEqual(256);
});
