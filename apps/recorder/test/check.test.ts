// Saving findings as checks and running them, as CI would.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { onnx } from "../../../packages/core/test/agent/graphs.ts";
import { cwd, elsewise } from "./command.ts";

/** It pushes right where this sum over the observation is above 0. */
function savePolicy(name: string, weights: number[]): void {
  const inputs = { observation: ["n", weights.length] };
  const graph = { inputs, nodes: ["logits = MatMul observation w"], outputs: ["logits"] };
  writeFileSync(join(cwd, name), onnx({ ...graph, weights: { w: weights.map((weight) => [0, weight]) } }));
}

let audited;
let numberOf;

beforeAll(async () => {
  savePolicy("poor.onnx", [0, 0, 40, 0]);
  savePolicy("sound.onnx", [0, 2, 40, 12]);
  await elsewise("record", "cartpole", "--agent", "poor.onnx", "--out", "run", "--episodes", "24");
  audited = await elsewise("audit", "run", "--json", "--save-checks", "flaws");
  writeFileSync(join(cwd, "findings.jsonl"), audited.stdout);
  const lines = audited.stdout.split("\n");
  numberOf = (kind: string) => String(1 + lines.findIndex((line) => line.includes(`"kind":"${kind}"`)));
});

const save = (kind: string, out: string) =>
  elsewise("save-check", "run", "findings.jsonl", "--finding", numberOf(kind), "--out", out);

test("check exits with 1 for the flawed policy, and with 0 for the mended one", async () => {
  for (const kind of ["failure", "reliance"])
    expect(await save(kind, `checks/${kind}.json`)).toMatchObject({ code: 0 });
  const [poor, sound] = [
    await elsewise("check", "checks", "--agent", "run", "--env", "cartpole"),
    await elsewise("check", "checks/failure.json", "--agent", "sound.onnx", "--env", "cartpole", "--json"),
  ];
  expect(poor).toMatchObject({ code: 1, stdout: expect.stringMatching(/FAILS.*FAILS.*0 of 2 checks hold/s) });
  expect([sound.code, JSON.parse(sound.stdout)]).toMatchObject([0, { holds: true, basis: "simulator" }]);
});

test("--save-checks leaves out what only describes, and says which flaws it could not save", () => {
  expect(audited.stderr).toContain(`finding ${numberOf("failure")} was not saved: its check needs the simulator`);
  const saved = readdirSync(cwd, { recursive: true }).filter((name) => String(name).startsWith("flaws"));
  expect(saved.join()).not.toMatch(/failure|reliance|ignored/);
});

test("a check that is saved to a folder is run with it, and a file in a folder's place is refused before the work", async () => {
  expect((await save("reliance", "kept")).stdout).toMatch(/^Saved kept.reliance-\w+\.json/);
  expect((await elsewise("check", "kept", "--agent", "run")).stdout).toContain("0 of 1 check holds");
  expect(await elsewise("audit", "run", "--save-checks", "poor.onnx")).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("poor.onnx exists"),
  });
});

test("mistakes are named, and a file that is no check is not replaced", async () => {
  expect(await save("reliance", "findings.jsonl")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/not a check/),
  });
  expect(readFileSync(join(cwd, "findings.jsonl"), "utf8")).toBe(audited.stdout);
  await save("reliance", "one.json");
  savePolicy("narrow.onnx", [1, 1]);
  const { code, stderr } = await elsewise("check", "one.json", "--agent", "narrow.onnx");
  expect([code, stderr]).toEqual([1, expect.stringMatching(/the check one\.json cannot be run/)]);
});
