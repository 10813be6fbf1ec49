import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { tf, toOnnx } from "@elsewise/engine";
import { createRandom } from "@elsewise/gym";
import { beforeAll, expect, test } from "vitest";
import { cwd, elsewise } from "./command.ts";

/** The recorded agent's value is its first feature, and it prefers action 1 when its second is positive. */
beforeAll(async () => {
  const { normal } = createRandom(2);
  const rows = Array.from({ length: 1500 }, (_, step) => {
    const observation = [step === 700 ? 4.5 : normal(), normal()].map(Math.fround);
    const [value, logits, ensemble] = [observation[0], [0, observation[1]], [0, step === 900 ? 10 : step / 1500]];
    const outputs = { value, logits, ensemble, value_std: 0.1 };
    return JSON.stringify({ observation, reward: 0, terminated: step % 50 === 49, ...outputs });
  });
  await writeFile(join(cwd, "steps.jsonl"), rows.join("\n"));
  expect(await elsewise("import", "steps.jsonl", "--out", "<b>run")).toMatchObject({ code: 0 });
  const contrary = ({ observation }) => ({ value: tf.neg(tf.slice(observation, [0, 0], [-1, 1])) });
  await writeFile(join(cwd, "contrary.onnx"), toOnnx(contrary, { observation: { shape: [null, 2] } }));
});

test("highlights finds the planted moments, in the further outcomes too", async () => {
  const { stdout } = await elsewise("highlights", "<b>run", "--count", "1", "--json");
  const moments = stdout.trim().split("\n").map(JSON.parse);
  expect(moments).toContainEqual({ outcome: "value", side: "high", step: 700, episode: 14, value: 4.5, outlier: true });
  expect(moments).toContainEqual(expect.objectContaining({ outcome: "familiarity", side: "low", step: 900 }));
  expect(moments.map(({ outcome }) => outcome)).toEqual(
    expect.arrayContaining(["goal conduciveness", "incongruity", "stochasticity"]),
  );
  expect((await elsewise("highlights", "<b>run", "--outcome", "Value")).stdout).toMatch(
    /^value +high +700 +14 +4.500/m,
  );
});

test("why-not names the feature that the agent uses", async () => {
  expect((await elsewise("why-not", "<b>run", "--step", "3")).stdout).toMatch(
    /did not choose action .* feature 1 is not/,
  );
});

test.each([
  [["highlights", "<b>run", "--outcome", "joy"], /no numeric outcome "joy"; it has value/],
  [["why-not", "<b>run", "--step", "3", "--action", "7"], /no action "7"; the agent has 0, 1/],
  [["evaluate", "<b>run"], /has no model yet/],
  [["evaluate", "<b>run", "--report", "steps.jsonl"], /must end in .html/],
  [["evaluate", "<b>run", "--report", "nowhere/report.html"], /cannot write the report in nowhere/],
  [["evaluate", "<b>run", "--per-goal", "0"], /from 1 to 1000/],
])("%j fails in one line", async (args, message) => {
  const { code, stdout, stderr } = await elsewise(...args);
  expect([code, stdout, stderr.trim().split("\n")]).toEqual([1, "", [expect.stringMatching(message)]]);
});

test("evaluate gives the agent's own verdict, as JSON and as a page that stands alone", async () => {
  expect(await elsewise("train", "<b>run")).toMatchObject({ code: 0 });
  const files = await readdir(join(cwd, "<b>run"), { recursive: true });
  const options = [
    "--agent",
    "contrary.onnx",
    "--other-policy",
    "--per-goal",
    "4",
    "--json",
    "--report",
    "report.html",
  ];
  const { methods, goals, witnessed, drivers, why_not } = JSON.parse(
    (await elsewise("evaluate", "<b>run", ...options)).stdout,
  );

  expect(goals.map(({ queries }) => queries)).toEqual([4, 4, 4, 4, 4, 4]);
  expect(witnessed).toEqual(["value"]);
  // This agent contradicts the recording, so it bears out none of the answers that rest on that alone.
  expect(methods.find(({ method, raw }) => method === "nun" && raw)).toMatchObject({ valid: 1, agent: 0 });
  expect(methods.find(({ without }) => without === "agent")).toMatchObject({ agent: 0, witness_calls: 0 });
  expect(methods[0].agent).toBeGreaterThan(0);
  expect(drivers.find(({ outcome }) => outcome === "confidence").drivers[0].name).toBe("feature 1");
  expect(why_not[0].checkers[0]).toMatchObject({ checker: "exact", phrase_error: 0 });

  const page = await readFile(join(cwd, "report.html"), "utf8");
  expect(page.match(/<svg/g).length).toBeGreaterThanOrEqual(10);
  expect(page).not.toMatch(/<b>|<script|https?:|NaN|undefined/);
  expect(await readdir(join(cwd, "<b>run"), { recursive: true })).toEqual(files);
});
