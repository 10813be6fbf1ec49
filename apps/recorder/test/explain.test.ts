import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { tf, toOnnx } from "@elsewise/engine";
import { createRandom } from "@elsewise/gym";
import { beforeAll, expect, test } from "vitest";
import { cwd, elsewise } from "./command.ts";

const ASK = ["explain", "run", "--step", "0", "--outcome", "value", "--up", "0.2"];
const save = (name, content) => writeFile(join(cwd, name), content);
let trained;

/** The agent's value is 2·fuel + heat. Step 0 is (0.2, 0.2), and step 1 is broken. */
beforeAll(async () => {
  const { uniform } = createRandom(3);
  const points = [[0.2, 0.2], [NaN, 0], ...Array.from({ length: 1500 }, () => [uniform(), uniform()])];
  await save("steps.csv", ["fuel,heat,value", ...points.map(([a, b]) => `${a},${b},${2 * a + b}`)].join("\n"));
  const agent = ({ observation }) => ({ value: tf.matMul(observation, [[2], [1]]) });
  await save("agent.onnx", toOnnx(agent, { observation: { shape: [null, 2] } }));
  await save("misnamed.mjs", "export const term = {};");
  await elsewise("import", "steps.csv", "--out", "run");
  trained = await elsewise("train", "run", "--effort", "0.5");
});

test("train reports its held-out errors, and warns of the steps that it left out", () => {
  expect(trained.stdout).toMatch(/^Model 1 learned from 1501 steps.*\n.*held-out steps:\n +value +\S+ squared error/);
  expect(trained.stderr).toContain("warning: 1 steps hold NaN or infinity");
});

test("one question is answered with a sentence, a table of what changed, and who vouches for it", async () => {
  const { stdout } = await elsewise(...ASK, "--agent", "agent.onnx");
  expect(stdout).toMatch(/^The agent would have rated this state higher if (the )?fuel had been higher/);
  expect(stdout).toMatch(/\n +fuel +0\.2 +0\.3\d*\n/);
  expect(stdout).toContain("confirmed by the agent");
  expect(stdout).not.toContain("heat");
});

test("constraints are given as options", async () => {
  const { stdout } = await elsewise(...ASK, "--json", "--range", "fuel=:0.25", "--only-up", "heat");
  const { observation, evidence } = JSON.parse(stdout);
  expect(evidence).toBe("model");
  expect(observation[0]).toBeLessThanOrEqual(0.25);
  expect(2 * observation[0] + observation[1]).toBeGreaterThanOrEqual(0.8);
});

test("a file of queries gets one line each, in order and the same each time, though one is wrong", async () => {
  const goals = [{ outcome: "value", direction: "up", by: 0.2 }];
  await save("queries.jsonl", [0, 9999, 2, 3].map((step) => JSON.stringify({ step, goals })).join("\n"));
  const [first, again] = [1, 2].map(() => elsewise("explain", "run", "--queries", "queries.jsonl"));
  const { code, stdout, stderr } = await first;
  const answers = stdout.trim().split("\n").map(JSON.parse);
  expect(answers.map(({ step }) => step)).toEqual([0, undefined, 2, 3]);
  expect(answers[1]).toMatchObject({ found: false, error: true });
  expect([code, stderr.split("\n").at(-2)]).toEqual([
    1,
    expect.stringMatching(/^error: query 2 of queries.jsonl: .*9999/),
  ]);
  expect((await again).stdout).toBe(stdout);
});

test.each([
  [["explain", "run", "--step", "0"], "ask with --step N --outcome NAME and one of --up"],
  [[...ASK, "--agent", "lost.onnx"], "cannot read the agent lost.onnx: there is no such file"],
  [[...ASK, "--range", "fuel=low"], '(got "fuel=low")'],
  [[...ASK, "--method", "magic"], "'magic' is invalid"],
  [[...ASK, "--change"], "cannot be used with option '--change'"],
  [[...ASK, "--terms", "lost.mjs"], 'lost.mjs, and no installed package "lost.mjs"'],
  [[...ASK, "--terms", "misnamed.mjs"], '"proposers" or "terms", but has [term]'],
  [ASK.with(1, "nowhere"), "nowhere"],
  [["serve", "run", "--port", "0"], "run is one run; serve the folder that holds it"],
  [["train", "run", "--effort", "0"], "It must be above zero"],
])("%j fails with one line", async (args, cause) => {
  const { code, stdout, stderr } = await elsewise(...args);
  expect([code, stdout, stderr.trim().split("\n")]).toEqual([1, "", [expect.stringContaining(cause)]]);
});
