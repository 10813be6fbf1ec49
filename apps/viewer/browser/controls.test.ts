// The form, the keys and the pointer, in Inspect.

import { Recorder } from "@elsewise/client";
import { box } from "@elsewise/gym";
import { expect, test } from "vitest";
import { answerOn, cellOn, CHANGE, holdRequests, jump, linked, optionsOf, stroke, type } from "./pages.ts";
import { downloaded, textOf, useSite } from "./site.ts";

const site = useSite();

test("Edit shows no numbers but those of the scene on show, and refuses what the agent cannot be asked", async () => {
  const page = await site.visit({ run: "cartpole", step: 100, mode: "edit" });
  const [outcomes, badge] = [page.locator(".outcomes"), page.locator(".stage .badge")];
  await type(page, "pole angle", "0.1");
  await badge.waitFor();
  await textOf(outcomes).toMatch(/→ −?\d/);

  const release = await holdRequests(page);
  await type(page, "pole angle", "-0.1");
  await textOf(outcomes).toContain("→ …");
  expect([await badge.count(), await outcomes.innerText()]).toEqual([0, expect.not.stringMatching(/→ [^…]/)]);
  await release();
  await badge.waitFor();

  await type(page, "cart velocity", "1e40");
  await textOf(page.locator(".stage footer")).toBe("1e+40 is too large for cart velocity, which is a float32.");
  expect(await badge.count()).toBe(0);
  await page.keyboard.press("Control+z");
  await badge.waitFor();
  await linked(page, "edit").toMatch(/^\(2_-0\.1\d*\)$/);
});

test("a fast stroke paints every cell, is undone in one go, and waits at its step", async () => {
  const page = await site.visit({ run: "canniballs", step: 200, mode: "edit" });
  const walls = (...cells) => `(${cells.map(([row, column]) => `${(12 * row + column) * 4 + 3}_0`).join("*")})`;
  const top = [2, 3, 4, 5, 6, 7].map((column) => [0, column]);
  await page.getByRole("button", { name: "Paint" }).click();
  await page.getByLabel("Layer").selectOption({ label: "wall" });
  await stroke(page, [0, 2], [0, 7]);
  await stroke(page, [3, 0], [5, 0]);
  const both = walls(...top, [3, 0], [4, 0], [5, 0]);
  await linked(page, "edit").toBe(both);

  await page.keyboard.press("ArrowRight");
  await linked(page, "edit").toBe(null);
  await page.getByRole("button", { name: "Back to your edits of step 200" }).click();
  await linked(page, "edit").toBe(both);
  const undo = page.getByRole("button", { name: "Undo", exact: true });
  await page.getByRole("button", { name: "Undo all" }).click();
  await linked(page, "edit").toBe(null);
  await undo.click();
  await undo.click();
  await linked(page, "edit").toBe(walls(...top));
});

test("a drag freezes a region once, a click frees it, and the reason and the image tell of it", async () => {
  const page = await site.visit({ run: "canniballs", step: 200, mode: "explain", ask: CHANGE });
  const frozen = expect.poll(() => page.locator(".chips [aria-pressed=true]").allTextContents());
  const click = async (...cell) => page.mouse.click(...(await cellOn(page, ...cell)));
  await answerOn(page);
  await click(5, 5);
  await stroke(page, [0, 0], [0, 3]);
  await answerOn(page);
  await stroke(page, [0, 3], [0, 0]);
  await frozen.toEqual(["row 0, columns 0–3"]);
  expect(String(await downloaded(page, "SVG"))).toMatch(/<rect x="0" y="0" width="4" height="1".*Frozen: row 0/);
  await click(0, 1);
  await expect.poll(() => page.locator(".chips [aria-pressed=true]").count()).toBe(0);

  await answerOn(page);
  await stroke(page, [1, 1], [10, 10]);
  await textOf(page.locator(".sides .notice")).toContain("freezing rows 1–10, columns 1–10 is in the way");
});

test("a goal that is picked from its list leads to where there is room, and the keys still act on it", async () => {
  const page = await site.visit({ run: "cartpole", view: "highlights", of: "confidence" });
  const highest = await page.locator(".gallery a").first().getAttribute("href");
  await jump(page, `${site.url}#run=cartpole&step=${new URLSearchParams(highest).get("step")}`);
  const outcome = page.getByLabel("Outcome", { exact: true });
  await outcome.focus();
  await outcome.selectOption({ label: "confidence" });
  await linked(page, "ask").toContain('"down"');
  await page.keyboard.press("f");
  await linked(page, "ask").toContain('"up"');
  await page.keyboard.press("Enter");
  await linked(page, "mode").toBe("explain");
});

test("the methods as published answer any question of the form, whose constraints come back afterwards", async () => {
  const ask = JSON.stringify({ ...JSON.parse(CHANGE), freeze: ["pole angle"], max_changes: 2, count: 2 });
  const page = await site.visit({ run: "cartpole", step: 200, mode: "compare", ask });
  await page.getByLabel("Methods as published").click();
  await expect.poll(() => page.locator(".compare article").count()).toBe(5);
  await expect
    .poll(() => page.locator(".compare article:not(.stale) :is(.told, .notice:not(.busy, .bad))").count())
    .toBe(4);
  await page.keyboard.press("Enter");
  await optionsOf(page, "Method").toEqual(["nun", "interpolation", "gradient", "gravitational"]);
  expect(await answerOn(page)).toMatchObject({ raw: true, method: "gradient" });
  await page.getByLabel("Methods as published").click();
  await page.getByRole("button", { name: "pole angle", exact: true, pressed: true }).waitFor();
  expect(await answerOn(page)).toMatchObject({ raw: false, evidence: "agent" });
});

test("an action that rests at a bound has both extremes and leads away from each, and a stub sorts last", async () => {
  const spec = { observation_space: box([1]), action_space: box([1], { low: -1, high: 1 }) };
  const recorder = new Recorder({ url: site.link, run: "throttle", spec });
  for (let step = 0; step < 62; step++) {
    const action = [step % 20 === 5 ? 1 : -1];
    const outputs = { value: step, mean: action };
    recorder.record({ observation: [step], action, reward: 1, truncated: step % 20 === 19, outputs });
  }
  await recorder.close();

  const page = await site.visit({ run: "throttle", view: "episodes", sort: "return", order: "up" });
  await textOf(page.locator("tbody tr").last()).toMatch(/^3\s+2\s/);
  await page.getByRole("link", { name: "Highlights" }).click();
  await page.getByRole("button", { name: /^action/ }).click();
  await textOf(page.locator("main")).toMatch(/Highest action.*Lowest action/s);
  for (const [step, direction] of [
    [5, "down"],
    [6, "up"],
  ]) {
    await jump(page, `${site.url}#run=throttle&step=${step}`);
    await textOf(page.locator(".sides h3 small").first()).toBe(`step ${step}`);
    await page.getByLabel("Outcome", { exact: true }).selectOption({ index: 1 });
    await linked(page, "ask").toMatch(new RegExp(`"action.*"${direction}"`));
  }
});
