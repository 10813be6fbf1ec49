// An agent that shows, at a junction, the cue that it saw eight steps before. Its steps are stored without outputs.

import { Recorder } from "@elsewise/client";
import { tf, toOnnx } from "@elsewise/engine";
import { box, createRandom, discrete } from "@elsewise/gym";
import { beforeAll, expect, test } from "vitest";
import { CHANGE } from "./pages.ts";
import { downloaded, textOf, useSite } from "./site.ts";

const site = useSite();
const [LENGTH, CUE_AT] = [10, 1];

function network({ observation, state_in }) {
  const [cue, , junction] = tf.split(observation, 3, 1);
  const state_out = tf.add(state_in, cue);
  const value = tf.mul(state_out, junction);
  return { value, logits: tf.matMul(value, tf.tensor([[-2, 2]])), state_out };
}

beforeAll(async () => {
  const observation_space = box([3], { features: [{ name: "cue" }, { name: "noise" }, { name: "junction" }] });
  const action_space = discrete(2, { features: [{ name: "action", labels: { 0: "left", 1: "right" } }] });
  const spec = { observation_space, action_space, policy_kind: "recurrent" };
  const recorder = new Recorder({ url: site.link, run: "cued", spec });
  recorder.uploadPolicy(0, toOnnx(network, { observation: { shape: [null, 3] }, state_in: { shape: [null, 1] } }));
  const { uniform } = createRandom(0);
  for (let step = 0; step < 60 * LENGTH; step++) {
    const [cue, time] = [Math.floor(step / LENGTH) % 2 ? -1 : 1, step % LENGTH];
    const terminated = time === LENGTH - 1;
    const observation = [time === CUE_AT ? cue : 0, uniform(), Number(terminated)];
    await recorder.record({ observation, action: Number(terminated && cue > 0), reward: 0, terminated });
  }
  await recorder.close();
});

const visit = (route) => site.visit({ run: "cued", step: LENGTH - 1, ask: CHANGE, ...route });

test("an answer shows the earlier frame that it changed, and so does its picture", async () => {
  const page = await visit({ mode: "explain" });
  await textOf(page.locator(".sentence")).toMatch(/"left" rather than "right" if, eight steps earlier, .*cue/);
  await page.getByRole("heading", { name: "Counterfactual, 8 steps earlier" }).waitFor();
  await textOf(page.locator(".provenance")).toMatch(/1 changed.*reaches back 8 steps/s);
  expect(await page.getByRole("button", { name: "Edit from here" }).count()).toBe(0);
  expect(String(await downloaded(page, "SVG"))).toMatch(/Counterfactual, eight steps earlier.*Actual, step 9/);
});

test("the timeline, Edit and the drivers all use what the agent remembers", async () => {
  const page = await visit({ step: 2 * LENGTH - 1 });
  await textOf(page.locator(".outcomes")).toMatch(/value\s+[-−]1\b/);

  const edit = await visit({ step: LENGTH + 4, mode: "edit", edit: "2_1" });
  await textOf(edit.locator(".outcomes")).toMatch(/value\s+0 → [-−]1\b/);

  const drivers = await visit({ view: "drivers" });
  await textOf(drivers.getByRole("region", { name: "value" })).toMatch(/(cue|junction).*\d+%/s);
});
