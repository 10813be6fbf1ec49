// No text is cut off, on a small laptop or on a phone.

import { Recorder } from "@elsewise/client";
import { box, createRandom } from "@elsewise/gym";
import { beforeAll, expect, test } from "vitest";
import { CHANGE, jump } from "./pages.ts";
import { shoot, textOf, useSite } from "./site.ts";

const site = useSite();
const NAMES = ["x", "y", "z"].map((axis) => `angular_velocity_of_the_left_front_knee_about_${axis}`);
const VALUE_UP = JSON.stringify({ goals: [{ outcome: "value", direction: "up" }], count: 2 });

beforeAll(async () => {
  const observation_space = box([3], { features: NAMES.map((name) => ({ name })) });
  const recorder = new Recorder({ url: site.link, run: "walker", spec: { observation_space, action_space: box([6]) } });
  const { normal } = createRandom(0);
  for (let step = 0; step < 600; step++) {
    const [observation, action] = [3, 6].map((length) => Array.from({ length }, () => normal()));
    const outputs = { value: observation[0] + observation[1] };
    recorder.record({ observation, action, reward: 1, truncated: step % 20 === 19, outputs });
  }
  await recorder.close();
});

/** Text that something hides, or that lies outside the window where nothing scrolls to it. */
function cutOff() {
  const walker = document.createTreeWalker(document.querySelector(".app"), NodeFilter.SHOW_TEXT);
  const cut = [];
  for (let node; (node = walker.nextNode());) {
    const range = document.createRange();
    range.selectNode(node);
    const text = range.getBoundingClientRect();
    if (text.width === 0 || node.parentElement.closest("select, svg")) continue;
    for (let holder = node.parentElement; holder; holder = holder.parentElement) {
      const [{ overflowX, overflowY }, box] = [getComputedStyle(holder), holder.getBoundingClientRect()];
      const beside = text.right > box.right + 1 || text.left < box.left - 1;
      // A wide table may scroll sideways, and anything may scroll down.
      if (overflowX !== "visible" && beside && !node.parentElement.closest("table, .segments")) cut.push(node.data);
      if (overflowY === "hidden" && text.bottom > box.bottom + 1) cut.push(node.data);
      if (overflowX !== "visible") break;
    }
  }
  return cut;
}

const VIEWS = {
  runs: [{}, ".rows"],
  explain: [{ run: "walker", step: 5, mode: "explain", ask: VALUE_UP }, ".badge"],
  edit: [{ run: "walker", step: 5, mode: "edit", edit: "0_1" }, ".badge"],
  board: [{ run: "canniballs", step: 200, mode: "explain", ask: CHANGE }, ".badge"],
  compare: [{ run: "cartpole", step: 200, mode: "compare", ask: CHANGE }, ".compare:not(:has(.busy)) .told"],
  boards: [{ run: "canniballs", step: 200, mode: "compare", ask: CHANGE }, ".compare:not(:has(.busy)) .told"],
  why: [{ run: "canniballs", step: 200, mode: "why" }, ".reasons .told"],
  episodes: [{ run: "walker", view: "episodes" }, ".rows"],
  highlights: [{ run: "walker", view: "highlights" }, ".gallery"],
  drivers: [{ run: "walker", view: "drivers" }, ".drivers"],
  live: [{ run: "walker", view: "live" }, ".watch"],
  map: [{ run: "walker", view: "map", step: 5 }, "aside .told"],
  model: [{ run: "walker", view: "model" }, "main canvas"],
  study: [{ run: "walker", view: "study" }, ".design"],
};

test("each view shows all its text at 1280 and at 390 pixels", async () => {
  const page = await site.open(site.link);
  const cut = {};
  for (const [name, [route, ready]] of Object.entries(VIEWS)) {
    await jump(page, `${site.url}#${new URLSearchParams(route)}`);
    await page.locator(ready).first().waitFor();
    for (const width of [1280, 390]) {
      await page.setViewportSize({ width, height: 800 });
      await shoot(page, `${name}-${width}`);
      for (const text of await page.evaluate(cutOff)) (cut[`${name} at ${width}`] ??= []).push(text);
    }
  }
  expect(cut).toEqual({});

  await page.getByRole("link", { name: "Inspect" }).click();
  await textOf(page.locator(".place")).toMatch(/took (−?[\d.]+, ){5}/);
  await expect.poll(async () => (await page.locator(".bars text").allTextContents()).join("")).toContain(NAMES[2]);
  await page.getByRole("link", { name: "Elsewise" }).click();
  const { width, height } = await page.getByRole("link", { name: "canniballs" }).boundingBox();
  expect(width).toBeGreaterThan(2 * height);
});

test("both boards have one size, though the heading of one takes two lines", async () => {
  const page = await site.visit(VIEWS.board[0]);
  await page.setViewportSize({ width: 1100, height: 800 });
  await page.locator(".badge").waitFor();
  const [actual, counterfactual] = await page
    .locator(".sides .scene")
    .evaluateAll((scenes) => scenes.map(({ offsetTop, offsetHeight }) => ({ offsetTop, offsetHeight })));
  expect(counterfactual).toEqual(actual);
});
