import { connect } from "@elsewise/client";
import { expect, test } from "vitest";
import { answerOn, cellOn, CHANGE, jump, optionsOf, stroke, type } from "./pages.ts";
import { downloaded, textOf, useSite } from "./site.ts";

const site = useSite();
const stepOf = (page) => expect.poll(() => page.getByLabel("Step", { exact: true }).inputValue());

test("from the printed link to an explanation of a vector run, which the agent bears out", async () => {
  const page = await site.open(site.link);
  await page.getByRole("link", { name: "cartpole" }).click();
  expect(page.url()).not.toContain(site.token);
  await type(page, "Step", "100");
  await page.getByLabel("Outcome", { exact: true }).selectOption({ label: "action" });
  await page.getByRole("button", { name: "pole angle", exact: true }).click();
  await page.getByRole("button", { name: "Explain this moment" }).click();

  const answer = await answerOn(page);
  await textOf(page.locator(".sentence")).toBe(answer.text);
  expect(answer).toMatchObject({
    step: 100,
    evidence: "agent",
    text: expect.stringMatching(/^The agent would have chosen "push/),
  });
  expect(answer.changes.map(({ name }) => name)).not.toContain("pole angle");
  await textOf(page.locator(".outcomes .goal")).toMatch(/push \w+ → push \w+/);
  await page.getByText("Checked by the agent").waitFor();
  const observer = await connect({ url: site.link });
  expect((await observer.assess("cartpole", answer.observation)).outcomes.action).toBe(1 - answer.before.action);
  observer.close();

  expect(String(await downloaded(page, "SVG"))).toMatch(/^<svg.*Actual, step 100.*Counterfactual/);
  expect(String((await downloaded(page, "PNG")).subarray(1, 4))).toBe("PNG");

  // The address alone brings the same explanation back, and holds no token.
  await expect.poll(() => page.url()).toContain("mode=explain");
  const other = await page.context().newPage();
  await other.goto(page.url());
  await textOf(other.locator(".sentence")).toBe(answer.text);

  await other.getByRole("button", { name: "Edit from here" }).click();
  await textOf(other.locator(".outcomes")).toMatch(/push \w+ → push \w+/);
  await type(other, "cart position", "9");
  await textOf(other.locator(".sentence")).toContain("the cart is off the track");
});

test("a grid run: an explanation with marks, a frozen region, painting, comparing, and why not", async () => {
  const page = await site.visit({ run: "canniballs", step: 200, mode: "explain", ask: CHANGE });
  const answer = await answerOn(page);
  expect(answer).toMatchObject({ evidence: "agent", text: expect.stringMatching(/would have chosen .* if /) });
  expect(await page.locator('.sides article:last-child path[stroke="#f08c00"]').count()).toBeGreaterThanOrEqual(4);

  const cell = (row, column) => cellOn(page, row, column);
  await stroke(page, [0, 0], [11, 11]);
  await page.getByText("No counterfactual found").waitFor();
  await page.getByRole("button", { name: "rows 0–11, columns 0–11" }).click();
  expect(await answerOn(page)).toMatchObject({ text: answer.text });

  await page.keyboard.press("c");
  await expect.poll(() => page.locator(".compare article :is(.told, .notice:not(.busy, .bad))").count()).toBe(5);
  await textOf(page.getByRole("article", { name: "nun" })).toMatch(/… if .* had /);

  await page.keyboard.press("w");
  await expect.poll(() => page.getByText(/^The agent did not go/).count()).toBe(3);

  await page.keyboard.press("e");
  await page.mouse.move(...(await cell(0, 5)));
  await page.mouse.down();
  await page.mouse.move(...(await cell(4, 5)), { steps: 4 });
  await textOf(page.locator(".sentence")).toContain("The environment cannot produce this");
  await page.mouse.move(...(await cell(0, 5)));
  await page.mouse.up();
  await page.getByRole("button", { name: "Undo all", disabled: true }).waitFor();

  await page.getByRole("button", { name: "Paint" }).click();
  await page.getByLabel("Layer").selectOption({ label: "wall" });
  await page.mouse.click(...(await cell(0, 5)));
  await textOf(page.locator(".sentence")).toContain("The environment cannot produce this");
  await page.getByText("Checked by the agent").waitFor();
  await expect.poll(() => page.url()).toContain(`edit=%28${5 * 4 + 3}_0`);
});

test("the timeline follows the keyboard, the pointer and playback", async () => {
  const page = await site.visit({ run: "cartpole", view: "episodes" });
  await page.getByRole("button", { name: "Return" }).click();
  await page.locator("th[aria-sort=descending]", { hasText: "Return" }).waitFor();
  await page.getByRole("link", { name: "0", exact: true }).click();
  await stepOf(page).toBe("0");
  const track = page.getByRole("slider", { name: "time in episode" });
  const last = await track.getAttribute("aria-valuemax");
  const press = async (key, time) => {
    await page.keyboard.press(key);
    await textOf(page.locator(".place")).toMatch(time);
  };
  await press("ArrowRight", /time 1 of/);
  await press("Shift+ArrowRight", /time 11 of/);
  await press("]", /Episode 1\s+time 0 of/);
  await press("[", /Episode 0\s+time 0 of/);
  await page.keyboard.press("End");
  await stepOf(page).toBe(last);
  await press("Home", /time 0 of/);
  await press("Space", /time [1-9]\d+ of/);
  await page.getByRole("button", { name: "Pause" }).click();

  await page.getByRole("button", { name: "Whole run" }).click();
  const whole = page.getByRole("slider", { name: "step of run" });
  await whole.click();
  await expect.poll(async () => Math.abs((await whole.getAttribute("aria-valuenow")) - 2500)).toBeLessThan(50);
  await page.mouse.wheel(0, -500);
  await expect.poll(async () => Number(await whole.getAttribute("aria-valuemin"))).toBeGreaterThan(500);
});

test("the scene keeps up with a drag that never rests on steps that the page holds", async () => {
  const page = await site.visit({ run: "cartpole", step: 0, scope: "run" });
  const { x, y, width } = await page.getByRole("slider", { name: "step of run" }).boundingBox();
  // The request is held back until the pointer has gone on.
  await page.evaluate(() => {
    const { send } = WebSocket.prototype;
    window.held = [];
    WebSocket.prototype.send = function (data) {
      window.held.push(() => send.call(this, data));
    };
  });
  await page.mouse.move(x + 0.5 * width, y + 10);
  await page.mouse.down();
  await expect.poll(() => page.evaluate(() => window.held.length)).toBeGreaterThan(0);
  await page.mouse.move(x + 0.9 * width, y + 10);
  await page.evaluate(() => window.held.splice(0).forEach((release) => release()));
  await textOf(page.locator(".sides h3 small").first()).toMatch(/step 2,[45]\d\d/);
});

test("highlights, drivers, the map and the model's report", async () => {
  const page = await site.visit({ run: "cartpole", view: "highlights", of: "confidence" });
  await optionsOf(page, "Among").toEqual(["Whole run"]);
  await page.locator(".gallery a").last().click();
  await textOf(page.locator(".sentence")).toMatch(/would have been more confident if/);
  await page.keyboard.press("6");
  await page.getByRole("img", { name: "Map of the latent space" }).waitFor();
  await textOf(page.locator("aside .told")).toMatch(/would have been more confident if/);
  await page.keyboard.press("4");
  await textOf(page.getByRole("region", { name: "confidence" })).toMatch(/pole ang\w+.*\d+%/s);
  await page.keyboard.press("7");
  await textOf(page.locator("main")).toMatch(/Training loss.*Held-out error.*confidence\s+\d/s);
});

test("the page carries on after the server is killed and started again", async () => {
  const page = await site.visit({ run: "cartpole", step: 100, mode: "explain", ask: CHANGE });
  await answerOn(page);
  await site.stop("SIGKILL");
  await page.getByText("The server does not answer").first().waitFor();
  await type(page, "Step", "4000");
  await site.start();
  await page.locator(".banner").waitFor({ state: "detached" });
  await page.getByText("step 4,000").waitFor();
  expect(await answerOn(page)).toMatchObject({ found: true, step: 4000 });
});

test("a missing or wrong token, an unknown run and a step out of range each say so", async () => {
  const page = await site.open(`${site.url}#run=cartpole&step=999999&ask={broken`);
  await page.getByText("This server needs its token").waitFor();
  const enter = (token) => type(page, "Token or link", token);
  await enter("wrong");
  await page.getByText("The server refused this token").waitFor();
  await enter(site.link);
  await page.getByText("step 999999 is out of range").waitFor();
  await page.getByRole("button", { name: "Go to the latest episode" }).click();
  await page.getByRole("button", { name: "Explain this moment" }).waitFor();
  await jump(page, `${site.url}#run=nothing`);
  await page.getByText("There is no run named “nothing” yet").waitFor();
});

test("a link that is followed just as the address catches up with the view is not undone", async () => {
  const page = await site.visit({ run: "cartpole", step: 100 });
  await stepOf(page).toBe("100");
  // The link is followed in the very task in which the address's timer fires.
  await page.evaluate(() => {
    const later = setTimeout;
    const followFirst = (work) => () => {
      location.assign("#run=nothing");
      work();
    };
    window.setTimeout = (work, delay) => later(delay === 150 ? followFirst(work) : work, delay);
  });
  await type(page, "Step", "200");
  await page.getByText("There is no run named “nothing” yet").waitFor();
});
