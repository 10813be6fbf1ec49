// Audits and comparisons by the command, and the page that `--report` makes of them.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { onnx } from "../../../packages/core/test/agent/graphs.ts";
import { cwd, elsewise } from "./command.ts";

const MARKUP = '<img src=x onerror="alert(1)">';
const [RUN, SOUND] = [`runs/${MARKUP}`, `${MARKUP}.onnx`];

/** It pushes right where this sum over the observation is above 0. */
function savePolicy(name: string, weights: number[]): void {
  const graph = { inputs: { observation: ["n", 4] }, nodes: ["logits = MatMul observation w"], outputs: ["logits"] };
  writeFileSync(join(cwd, name), onnx({ ...graph, weights: { w: weights.map((weight) => [0, weight]) } }));
}

async function reported(...args: string[]) {
  const { code, stdout, stderr } = await elsewise(...args, "--json", "--report", "report.html");
  expect(code, stderr).toBe(0);
  const findings = stdout.split("\n").flatMap((line) => (line ? JSON.parse(line) : []));
  const html = readFileSync(join(cwd, "report.html"), "utf8");
  expect(html).not.toMatch(/<script|<img src=x/);
  expect([...html.matchAll(/<\w[^>]* (?:src|href)="(?!data:)/g)]).toEqual([]);
  const articles = html.split("<article>").slice(1);
  expect(articles).toHaveLength(findings.length);
  return { html, articleOf: (kind: string) => articles[findings.findIndex((finding) => finding.kind === kind)] };
}

beforeAll(async () => {
  savePolicy("poor.onnx", [0, 0, 40, 0]);
  savePolicy(SOUND, [0, 2, 40, 12]);
  await elsewise("record", "cartpole", "--agent", "poor.onnx", "--out", RUN, "--episodes", "24");
});

test("an audit's report has each finding with its picture, and a run's name stays text", async () => {
  const { html, articleOf } = await reported("audit", RUN);
  expect(html).toMatch(/<h1>Audit of policy 0 in (&lt;|&#60;)img/);
  expect(html).toContain("no simulator");
  expect(articleOf("reliance")).toMatch(/pole angle.*src="data:image\/svg/s);
});

test("a comparison's report plays both futures, and the other policy may be a run's", async () => {
  const { html, articleOf } = await reported("compare", RUN, "--against", SOUND, "--env", "cartpole");
  expect(html).toMatch(/<h1>Comparison of policy 0 with (&lt;|&#60;)img/);
  expect(atob(/src="data:image\/gif;base64,(.*?)"/.exec(articleOf("split"))[1])).toMatch(/^GIF89a/);

  const same = await elsewise("compare", RUN, "--agent", "poor.onnx", "--against", RUN);
  expect(same.stdout).toContain("Nothing found.");
});

test.each([
  ["absent/report.html", "There is no folder absent"],
  ["runs", "not a folder"],
])("a report that could not be written to %s is refused before the work", async (file, message) => {
  expect(await elsewise("audit", RUN, "--report", file)).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

test("someone who names the folder of runs is shown a run in it", async () => {
  expect((await elsewise("audit", "runs")).stderr).toContain(`such as ${RUN}`);
});
