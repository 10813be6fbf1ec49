// A run whose agent changes its mind: policy 0 follows x, policy 4 opposes it, and policy 9 follows y.

import { Recorder } from "@elsewise/client";
import { tf, toOnnx } from "@elsewise/engine";
import { box, createRandom, discrete } from "@elsewise/gym";
import { beforeAll, expect, test } from "vitest";
import { CHANGE, optionsOf } from "./pages.ts";
import { downloaded, saved, textOf, useSite } from "./site.ts";

const site = useSite();
const STEPS = 400;
const POLICIES = [
  { version: 0, weights: [2, 0], stored: true },
  { version: 1, weights: [2, 0], unlabelled: true },
  { version: 4, weights: [-4, 0], stored: true },
  { version: 9, weights: [0, 8], stored: true },
];

beforeAll(async () => {
  const observation_space = box([2], { features: [{ name: "x" }, { name: "y" }] });
  const action_space = discrete(2, { features: [{ name: "action", labels: { 0: "left", 1: "right" } }] });
  const recorder = new Recorder({ url: site.link, run: "fickle", spec: { observation_space, action_space } });
  const { uniform } = createRandom(0);
  for (const { version, weights, stored, unlabelled } of POLICIES) {
    const network = ({ observation }) => ({ logits: tf.matMul(observation, tf.tensor(weights.map((w) => [-w, w]))) });
    if (stored) recorder.uploadPolicy(version, toOnnx(network, { observation: { shape: [null, 2] } }));
    recorder.policy = version;
    for (let step = 0; step < STEPS; step++) {
      const observation = step === 0 ? [0.5, 0.5] : [2 * uniform() - 1, 2 * uniform() - 1];
      const lean = weights[0] * observation[0] + weights[1] * observation[1];
      const outputs = unlabelled ? undefined : { logits: [-lean, lean] };
      await recorder.record({
        observation,
        action: Number(lean > 0),
        reward: version,
        terminated: step % 10 === 9,
        outputs,
      });
    }
  }
  await recorder.close();
});

const visit = (route) => site.visit({ run: "fickle", step: 0, ask: CHANGE, ...route });
const choose = (page, label) => page.getByLabel("Policy", { exact: true }).selectOption({ label });

test("a step is explained by the policy that took it, and the others are on offer by step and return", async () => {
  const page = await visit({ mode: "explain" });
  await textOf(page.locator(".sentence")).toMatch(/would have chosen "left" rather than "right" if x/);
  await textOf(page.locator(".sides")).toMatch(/taken by policy 0.*Counterfactual.*policy 0/is);
  expect(await page.getByRole("note").count()).toBe(0);
  await optionsOf(page, "Policy").toEqual([
    "Nearest to the one that acted",
    "0 · from step 0 · return 0",
    "4 · from step 800 · return 40",
    "9 · from step 1,200 · return 90",
  ]);

  await choose(page, "4 · from step 800 · return 40");
  const note = 'Policy 4 would not have acted as policy 0 did at this step: it prefers "left" rather than "right".';
  await textOf(page.getByRole("note")).toBe(note);
  await textOf(page.locator(".sentence")).toMatch(/would have chosen "right" rather than "left"/);
  expect(JSON.parse(await downloaded(page, "JSON"))).toMatchObject({ policy_version: 4, acted: { policy: 0, note } });
  expect(String(await downloaded(page, "SVG"))).toMatch(/policy 4 \(policy 0 took this step\).*would not have acted/s);
  expect((await saved(page, "PNG")).name).toBe("fickle-step-0-policy-4.png");
});

test("Compare and Edit ask one policy, and name it on every card", async () => {
  const page = await visit({ mode: "compare" });
  const tags = expect.poll(() => page.locator(".compare h3 .policy").allTextContents());
  await tags.toEqual(["taken by policy 0", ...Array(5).fill("policy 0")]);
  await choose(page, "4 · from step 800 · return 40");
  await expect
    .poll(() => page.locator(".compare h3 .policy").allTextContents())
    .toEqual(["taken by policy 0", ...Array(5).fill("policy 4")]);
  await textOf(page.getByRole("note")).toContain("Policy 4 would not have acted");

  const edit = await visit({ mode: "edit", edit: "0_-0.5" });
  await textOf(edit.locator(".outcomes")).toMatch(/right → left/);
  await textOf(edit.locator(".sides article:last-child .policy")).toMatch(/^policy 0$/i);
  await choose(edit, "4 · from step 800 · return 40");
  await textOf(edit.locator(".outcomes")).toMatch(/left → right/);
  await textOf(edit.getByRole("note")).toContain("Policy 4 would not have acted");
});

test("a step that was stored without outputs gets them from a named policy", async () => {
  const page = await visit({ step: STEPS });
  await textOf(page.locator(".sides .policy")).toMatch(/taken by policy 1, outputs from policy 0/i);
  await textOf(page.locator(".outcomes")).toMatch(/preferred action\s+right/i);
});

test("the least confident highlight opens with its own confidence, and an answer", async () => {
  const page = await site.visit({ run: "fickle", view: "highlights", of: "confidence" });
  const card = page.locator("section", { hasText: "Lowest confidence" }).locator(".card").first();
  const shown = await card.locator("b").innerText();
  await card.click();
  await page.getByText("Checked by the agent").waitFor();
  await textOf(page.locator(".outcomes .goal")).toContain(`${shown} →`);
});
