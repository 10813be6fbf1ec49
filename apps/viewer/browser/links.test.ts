// What a link, a reload or another view brings back, and what follows a run as it grows.

import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Recorder } from "@elsewise/client";
import { box, createRandom } from "@elsewise/gym";
import { expect, onTestFinished, test } from "vitest";
import { answerOn, CHANGE, holdRequests, jump, linked } from "./pages.ts";
import { downloaded, textOf, useSite } from "./site.ts";

const site = useSite();

/** An agent whose value is the sum of its features, times a factor that `learn` sets. */
function training(run) {
  const recorder = new Recorder({ url: site.link, run, spec: { observation_space: box([3]) } });
  onTestFinished(() => recorder.close());
  const { normal } = createRandom(0);
  const learn = async (policy, factor) => {
    const valueOf = ([a, b, c]) => factor * (a + b + c);
    recorder.policy = policy;
    for (let step = 0; step < 600; step++) {
      const observation = Float32Array.from({ length: 3 }, () => normal());
      recorder.record({ observation, truncated: step % 20 === 19, outputs: { value: valueOf(observation) } });
    }
    recorder.offerWitness(policy, ([frames], count) => ({
      value: Float32Array.from({ length: count }, (_, i) => valueOf(frames.subarray(3 * i))),
    }));
    await recorder.flush();
  };
  return { recorder, learn };
}

test("a link keeps the answer that was on show, whatever the agent learns, and its JSON has them all", async () => {
  const { learn } = training("learning");
  await learn(0, 1);
  const ask = JSON.stringify({ goals: [{ outcome: "value", direction: "up", by: 0.5 }], count: 3 });
  const page = await site.visit({ run: "learning", step: 5, mode: "explain", ask });
  const answer = await answerOn(page);
  await page.getByRole("group", { name: "Answers" }).getByRole("button", { name: "2" }).click();
  const { text } = answer.alternatives[0];
  await textOf(page.locator(".sentence")).toBe(text);
  expect(await answerOn(page)).toEqual(answer);
  await linked(page, "pick").toBe("2");
  await linked(page, "answer").toHaveLength(12);
  const link = await page.evaluate(() => location.href);

  await learn(1, -1);
  const later = await page.context().newPage();
  await later.goto(link);
  await textOf(later.locator(".sentence")).toBe(text);
  expect(await answerOn(later)).toEqual(answer);
  expect(String(await downloaded(later, "SVG"))).toContain(text.split(" ").at(-1));
  await later.getByRole("button", { name: "Ask again" }).click();
  await textOf(later.locator(".sentence")).toContain("had been lower");

  await jump(later, link.replace(/answer=\w+/, `answer=${"0".repeat(12)}`));
  await later.getByText("The link names an answer, but this run does not hold it").waitFor();
  for (const cut of [link.slice(0, -5), link.slice(0, link.indexOf("&ask"))]) {
    await jump(later, cut);
    await textOf(later.locator(".banner")).toMatch(/^This link is damaged: its (question|answer) cannot be read/);
    await later.getByRole("button", { name: "Explain this moment" }).waitFor();
  }
  await jump(later, `${site.url}#run=learning&step=5&mode=edit&edit=(0_0.1`);
  await textOf(later.locator(".banner")).toContain("its edits cannot be read");
});

test("highlights that were opened during training are those of the whole run once it has finished", async () => {
  const { recorder, learn } = training("growing");
  await learn(0, 1);
  const page = await site.visit({ run: "growing", view: "highlights" });
  await textOf(page.locator(".gallery b").first()).toMatch(/^\d\./);
  await learn(1, 1000);
  await page.getByText("as of step 600").waitFor();
  await recorder.close();
  await textOf(page.locator(".gallery b").first()).toMatch(/^\d{4}$/);
});

test("standing questions stay through other views and a reload, and stop at sixteen", async () => {
  const watch = JSON.stringify(Array(15).fill({ goal: JSON.parse(CHANGE).goals[0], seconds: 60 }));
  const page = await site.visit({ run: "cartpole", view: "live", watch });
  const add = page.getByRole("button", { name: "Add" });
  await add.click();
  await page.getByText("There is room for 16").waitFor();
  expect(await add.isDisabled()).toBe(true);
  await page.getByRole("link", { name: "Episodes" }).click();
  await page.reload();
  await page.getByRole("link", { name: "Live" }).click();
  await expect.poll(() => page.getByTitle("Stop asking").count()).toBe(16);
});

test("a mistyped token leaves the working one in place", async () => {
  const page = await site.open(site.link);
  await page.getByRole("link", { name: "cartpole" }).waitFor();
  await jump(page, `${site.link}x`);
  await page.getByText("The server refused the link's token").waitFor();
  await page.reload();
  await page.getByRole("link", { name: "cartpole" }).waitFor();
});

test("every view that needs outcomes says so of a run without any", async () => {
  const recorder = new Recorder({ url: site.link, run: "bare", spec: { observation_space: box([2]) } });
  for (let step = 0; step < 50; step++) recorder.record({ observation: [step, 1], truncated: step % 10 === 9 });
  await recorder.close();
  const page = await site.visit({ run: "bare" });
  for (const name of ["Drivers", "Live", "Map", "Model", "Study", "Inspect"]) {
    await page.getByRole("link", { name }).click();
    await page.locator("nav [aria-current=page]", { hasText: name }).waitFor();
    await textOf(page.locator("main .notice")).toMatch(/^Nothing to explain/);
  }
});

test("nothing waits for a model that cannot be trained", async () => {
  const run = join(site.runs, "canniballs");
  await site.stop();
  for (const part of ["model", "policies"]) rmSync(join(run, part), { recursive: true });
  writeFileSync(join(run, "model"), "a file in the folder's place");
  await site.start();
  const page = await site.visit({ run: "canniballs", view: "map" });
  await page.getByText("This run has no model", { exact: true }).waitFor();
  await page.getByRole("link", { name: "Study" }).click();
  await page.getByRole("button", { name: "Build a study" }).click();
  await textOf(page.locator(".design + .notice")).toMatch(/^This run has no model/);
  await page.getByRole("button", { name: "Build a study", disabled: false }).waitFor();
});

test("a study outlasts the page that ordered it, keeps each person's place, and locks the viewer", async () => {
  const viewer = await site.visit({ run: "cartpole", view: "study" });
  await viewer.getByRole("button", { name: "Build a study" }).waitFor();
  const release = await holdRequests(viewer);
  await viewer.getByRole("button", { name: "Build a study" }).click();
  await viewer.getByRole("button", { name: "Building…" }).waitFor();
  await viewer.getByRole("link", { name: "Episodes" }).click();
  await release();
  await viewer.reload();
  await viewer.getByRole("link", { name: "Study" }).click();
  await viewer.getByRole("button", { name: "Build a study" }).waitFor();
  const link = await viewer.locator(".study a").getAttribute("href");

  const open = async (address) => {
    const page = await viewer.context().newPage();
    await page.goto(address);
    return page;
  };
  const first = await open(link);
  await first.getByRole("button", { name: "Start" }).click();
  await first.getByLabel("4", { exact: true }).check();
  await first.getByRole("button", { name: "Next" }).click();
  await first.getByText("2 of 37").waitFor();
  await first.close();

  const second = await open(link);
  await second.getByRole("button", { name: "Carry on where I left off" }).click();
  await second.getByText("2 of 37").waitFor();
  await second.getByRole("button", { name: "Not you?" }).click();
  await second.getByRole("button", { name: "Start as another person" }).click();
  await second.getByText("1 of 37").waitFor();

  await second.goto(site.url);
  for (const page of [second, viewer]) {
    await page.getByText("This server needs its token").waitFor();
    expect(await page.locator("body").innerText()).not.toContain("cartpole");
  }
});
