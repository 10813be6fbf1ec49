import { Recorder } from "@elsewise/client";
import { CartPole } from "@elsewise/env-cartpole";
import { beforeAll, expect, test } from "vitest";
import { onnx } from "../../../packages/core/test/agent/graphs.ts";
import { downloaded, textOf, useSite } from "./site.ts";

const site = useSite("--env", "cartpole");

const ANGLE = '<img src=x onerror="alert(1)">angle';
/** The first pushes by the pole's angle alone, and soon falls. The second also reads its spin. */
const [POOR, SOUND] = [
  [0, 0, 40, 0],
  [0, 2, 40, 12],
];
const fileOf = (weights) =>
  onnx({
    inputs: { observation: ["n", 4] },
    nodes: ["logits = MatMul observation w"],
    outputs: ["logits"],
    weights: { w: weights.map((weight) => [0, weight]) },
  });

async function record(run, env_id) {
  const env = new CartPole();
  const features = ["position", "speed", ANGLE, "spin"].map((name) => ({ name }));
  const spec = { env_id, observation_space: { ...env.observationSpace, features }, action_space: env.actionSpace };
  const recorder = new Recorder({ url: site.link, run, spec });
  for (let seed = 0; seed < 24; seed++) {
    for (let now = env.reset({ seed }); !now.terminated;) {
      const { observation } = now;
      const lean = POOR.reduce((sum, weight, i) => sum + weight * observation[i], 0);
      const action = Number(lean > 0);
      now = env.step(action);
      const { reward, terminated } = now;
      recorder.record({ observation, action, reward, terminated, seed, outputs: { logits: [0, lean] } });
    }
  }
  recorder.uploadPolicy(0, fileOf(POOR));
  await recorder.close();
}

beforeAll(() => Promise.all([record("poor", "CartPole-v1"), record("elsewhere", "Other-v0")]));

const findingsOn = async (page) =>
  String(await downloaded(page, "JSON"))
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test("an audit is one click from the runs, and its findings open steps and make a report", async () => {
  const page = await site.open(site.link);
  await page.getByRole("row", { name: "poor" }).getByRole("link", { name: "Audit" }).click();
  await page.getByRole("progressbar", { name: "Progress" }).waitFor();
  await page.getByRole("heading", { name: "Audit of policy 0 in poor" }).waitFor();
  const findings = await findingsOn(page);
  const cards = page.getByRole("article");
  expect(await cards.count()).toBe(findings.length);
  for (const [i, { text }] of findings.entries()) await textOf(cards.nth(i)).toContain(text);
  const relied = findings.findIndex(({ kind, text }) => kind === "reliance" && text.includes(ANGLE));
  await textOf(cards.nth(relied)).toContain("Played out in the simulator");
  await textOf(cards.nth(relied).getByRole("table", { name: "Evidence" })).toContain(findings[relied].evidence[0].name);

  const [step] = findings[relied].steps;
  await cards
    .nth(relied)
    .getByRole("link", { name: `Open step ${step}`, exact: true })
    .click();
  await expect.poll(() => page.getByRole("spinbutton", { name: "Step", exact: true }).inputValue()).toBe(String(step));
  await page.keyboard.press("0");
  await textOf(cards.nth(relied)).toContain(findings[relied].text);

  const check = JSON.parse(String(await downloaded(page, `Save as a check: finding ${relied + 1}`)));
  expect(check).toMatchObject({ format: "elsewise check", finding: findings[relied].text });

  const html = String(await downloaded(page, "Save report"));
  const report = await site.open("about:blank");
  await report.setContent(html);
  for (const [i, { text }] of findings.entries()) await textOf(report.getByRole("article").nth(i)).toContain(text);
  const widths = await report.locator("img").evaluateAll((images) => images.map((image) => image.naturalWidth));
  expect(widths).toHaveLength(findings.filter(({ steps }) => steps.length > 0).length);
  expect(Math.min(...widths)).toBeGreaterThan(0);
});

test("a comparison takes a file, and plays both futures of its most telling split", async () => {
  const page = await site.visit({ run: "poor", view: "audit", mode: "compare" });
  await page.getByText("A comparison needs two policies").waitFor();
  const file = { name: "sound.onnx", mimeType: "application/octet-stream", buffer: fileOf(SOUND) };
  await page.getByLabel("Against: an ONNX file").setInputFiles(file);
  await page.getByRole("heading", { name: "Comparison of policy 0 with sound.onnx in poor" }).waitFor();
  const { futures } = (await findingsOn(page)).find(({ kind }) => kind === "split");
  await page.getByRole("article", { name: "split" }).getByRole("button", { name: "Watch both futures" }).click();
  const sides = futures.map(({ title }) => page.getByRole("dialog").getByRole("article", { name: title }));
  await sides[1].waitFor();
  await page.keyboard.press("End");
  for (const [i, side] of sides.entries()) await textOf(side).toContain(`return ${futures[i].return}`);
  await page.reload();
  await page.getByText("Choose the file again").waitFor();
});

test("without a simulator it says so, and a policy that is gone is an error", async () => {
  const page = await site.visit({ run: "elsewhere", view: "audit" });
  await page.setViewportSize({ width: 390, height: 800 });
  await page.getByRole("button", { name: "How to get a simulator" }).waitFor();
  expect((await findingsOn(page)).map(({ basis }) => basis)).not.toContain("simulator");
  expect(await page.locator("main").evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0);
  const gone = await site.visit({ run: "elsewhere", view: "audit", agent: "7" });
  await textOf(gone.getByRole("alert")).toContain("does not keep policy 7");
});
