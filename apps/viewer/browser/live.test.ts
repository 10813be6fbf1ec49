import { Recorder } from "@elsewise/client";
import { box, createRandom, discrete } from "@elsewise/gym";
import { afterAll, expect, test } from "vitest";
import { downloaded, textOf, useSite } from "./site.ts";

const site = useSite();
const [RUN, MARKUP, FORMULA] = ["<script>", "<img src=x onerror=alert(1)>", "=1+1"];
const random = createRandom(0);
let recorder, trickle;
afterAll(() => clearInterval(trickle));

/** An agent that goes by the sum of two of its three features. */
function act(steps) {
  for (let i = 0; i < steps; i++) {
    const observation = [random.normal(), random.normal(), random.normal()];
    const sum = observation[0] + observation[1];
    const outputs = { value: sum, logits: [-sum, sum] };
    recorder.record({
      observation,
      action: +(sum > 0),
      reward: 1,
      terminated: random.uniform() < 0.05,
      truncated: false,
      outputs,
    });
  }
}

test("a live run with markup for names appears, is explained as it goes, and stays text", async () => {
  const page = await site.open(site.link);
  const observation_space = box([3], { features: [{ name: MARKUP }, { name: FORMULA }, { name: RUN }] });
  const action_space = discrete(2, { features: [{ name: "action", labels: { 0: FORMULA, 1: RUN } }] });
  recorder = new Recorder({ url: site.link, run: RUN, spec: { observation_space, action_space } });
  act(100);
  const other = new Recorder({ url: site.link, run: FORMULA, spec: { observation_space } });
  other.record({ observation: [0, 0, 0], terminated: true, truncated: false });
  await other.close();
  await textOf(page.getByRole("row", { name: FORMULA })).toMatch(/^=1\+1\s+finished/);
  await textOf(page.getByRole("row", { name: RUN })).toMatch(/live\s.*100\s+none yet/s);
  await page.getByRole("link", { name: RUN }).click();
  await page.getByLabel("Outcome", { exact: true }).selectOption({ label: "action" });
  await page.getByRole("button", { name: "Explain this moment" }).click();
  await page.getByText("The model is learning this run").waitFor();

  act(2000);
  trickle = setInterval(() => act(5), 200);
  await textOf(page.locator(".sentence")).toContain(`"${RUN}"`);
  expect(await page.title()).toContain(RUN);
  expect(await page.locator(".bars text").allTextContents()).toEqual(
    expect.arrayContaining([FORMULA, RUN, expect.stringContaining("<img src=x")]),
  );
  expect(String(await downloaded(page, "SVG"))).not.toMatch(/<script|<img/);

  await page.getByRole("link", { name: "Live" }).click();
  await page.getByLabel("Condition").selectOption({ label: "value" });
  await page.getByLabel("Side").selectOption({ label: "is below" });
  await page.getByLabel("Pace").selectOption({ index: 0 });
  await page.getByLabel("Outcome", { exact: true }).selectOption({ label: "action" });
  await page.getByRole("button", { name: "Add" }).click();
  await textOf(page.locator(".feed .told").nth(1)).toMatch(/^The agent would/);
  expect(await page.locator("main :is(script, img)").count()).toBe(0);

  // An entry opens as the answer that it showed, and the feed is still there afterwards.
  await page.getByRole("button", { name: "Pause" }).click();
  const told = await page.locator(".feed .told").first().innerText();
  await page.locator(".feed a").first().click();
  await page.getByText("This answer was kept with the link").waitFor();
  await textOf(page.locator(".sentence")).toBe(told);
  await page.getByRole("link", { name: "Live" }).click();
  await textOf(page.locator(".feed")).toContain(told);

  clearInterval(trickle);
  await recorder.close();
  await textOf(page.locator(".bar .state")).toBe("finished");
});

test("a whole study, by a participant who has no token, through a reload and a restart", async () => {
  const researcher = await site.visit({ run: RUN, view: "study" });
  await researcher.getByRole("button", { name: "Build a study" }).click();
  const link = await researcher.locator(".study a").getAttribute("href");
  expect(decodeURIComponent(link)).not.toMatch(new RegExp(`${site.token}|${RUN}`));

  const page = await site.open(link);
  await page.getByRole("button", { name: "Start" }).click();
  for (let screen = 1; screen <= 37; screen++) {
    if (screen === 10) await page.reload();
    await page.getByText(`${screen} of 37`, { exact: true }).waitFor();
    const text = await page.locator("form").innerText();
    const [, option, rating = "4"] = /attention\. Please (?:choose "(.*)" and then|answer) (\d)/.exec(text) ?? [];
    if (screen === 37) await page.getByLabel(FORMULA).check();
    else {
      if (text.includes("What did the agent choose?")) await page.getByLabel(option ?? FORMULA).check();
      await page.getByLabel(rating, { exact: true }).check();
    }
    if (screen === 25) await site.stop();
    await page.keyboard.press("Enter");
    if (screen === 25) await page.getByText("The server does not answer").waitFor().then(site.start);
    if (screen === 25) await page.getByRole("button", { name: "Try again" }).click();
  }
  await page.getByText("Thank you").waitFor();
  expect(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).not.toContain(site.token);

  await page.getByRole("button", { name: "Start again as another person" }).click();
  await page.getByRole("button", { name: "Start", exact: true }).waitFor();

  // Always the same choice, on balanced cases, is right half the time.
  await textOf(researcher.getByRole("row", { name: "counterfactual" })).toMatch(
    /true\s+1\s+1\s+1\s+0.50\s+4.00\s+4.00/,
  );
  const lines = String(await downloaded(researcher, "Responses CSV")).split("\r\n");
  expect(lines).toHaveLength(38);
  expect(lines.filter((line) => line.startsWith(`${RUN},`))).toHaveLength(37);
  expect(lines.filter((line) => line.includes(`"'${FORMULA}"`)).length).toBeGreaterThanOrEqual(17);
  expect(lines.filter((line) => /(^|,)"?=/.test(line))).toEqual([]);
  expect(String(await downloaded(researcher, "Summary CSV"))).toContain("accuracy,accuracy_se,helpfulness");
});
