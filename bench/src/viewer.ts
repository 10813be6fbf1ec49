// The page in Chromium, on a recorded run of a million steps: opening it, scrubbing it, and asking for an explanation.
// CHROMIUM names the browser.

import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, chromium, type Page } from "playwright-core";
import type { Figure } from "./figure.ts";
import { elsewise, percentile } from "./timing.ts";
import { inTemporaryFolder, serve } from "./serving/process.ts";

const [OPENINGS, MOVES, QUESTIONS] = [3, 300, 20];
const FRAME_MS = 1000 / 60;
const QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"];

export async function run(steps = 1_000_000, environments = ["cartpole", "canniballs"]): Promise<Figure[]> {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium", args: QUIET });
  const figures: Figure[] = [];
  try {
    for (const env of environments)
      figures.push(...(await inTemporaryFolder((at) => measure(browser, at, env, steps))));
  } finally {
    await browser.close();
  }
  return figures;
}

async function measure(browser: Browser, folder: string, env: string, steps: number): Promise<Figure[]> {
  await elsewise("record", env, "--steps", String(steps), "--out", join(folder, "runs", env));
  await elsewise("train", join(folder, "runs", env));

  /** Each visit has a new server and a new browser profile, so that neither has seen the run. */
  const visit = async <T>(work: (page: Page, opening: number[]) => Promise<T>): Promise<T> => {
    const server = await serve(folder);
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
    try {
      return await work(page, await open(page, `${server.link}&run=${env}&scope=run`, steps));
    } finally {
      await Promise.all([page.close(), server.stop()]);
    }
  };
  const openings: number[][] = [];
  for (let i = 0; i < OPENINGS; i++) openings.push(await visit(async (_, opening) => opening));
  const { frames, scenes, asking } = await visit(async (page) => ({
    ...(await scrub(page)),
    asking: await ask(page, steps),
  }));

  const name = `viewer, ${env}, ${steps.toLocaleString("en")} steps`;
  const ms = (what: string, values: number[], percent = 50): Figure => ({
    name: `${name}: ${what}`,
    value: percentile(values, percent),
    unit: "ms",
  });
  return [
    ms(
      "link to scene and timeline",
      openings.map(([first]) => first),
    ),
    ms(
      "link to the timeline of every step",
      openings.map(([, whole]) => whole),
    ),
    ...[50, 95].map((percent) => ms(`frame time while scrubbing the whole run, p${percent}`, frames, percent)),
    { name: `${name}: scenes drawn while scrubbing`, value: scenes, unit: "scenes/s", higherIsBetter: true },
    ms("Enter to the first explanation, with loading the model", asking.slice(0, 1)),
    ms("Enter to an explanation", asking.slice(1)),
  ];
}

/** When the page first showed the run, and when its timeline reached the last step, by the page's clock. */
async function open(page: Page, link: string, steps: number): Promise<number[]> {
  await page.goto(link, { waitUntil: "commit" });
  const reaches = (step: number): Promise<number> =>
    timeWhen(page, `document.querySelector(".track canvas")?.closest(".track").ariaValueMax >= ${step}`);
  return Promise.all([reaches(1), reaches(0.99 * steps)]);
}

/** The page's clock at the first frame in which the condition holds. */
function timeWhen(page: Page, condition: string): Promise<number> {
  return page.evaluate(`new Promise((resolve, reject) => {
    const look = () => (${condition} ? resolve(performance.now()) : requestAnimationFrame(look));
    setTimeout(() => reject(new Error("the page shows: " + document.body.innerText)), 120_000);
    look();
  })`);
}

/** Drags across the whole run, so that every move lands on steps that the page has not seen. */
async function scrub(page: Page): Promise<{ frames: number[]; scenes: number }> {
  const box = await page.getByRole("slider", { name: "step of run" }).boundingBox();
  if (!box) throw new Error("the page shows no timeline");
  const moveTo = (share: number): Promise<void> => page.mouse.move(box.x + share * box.width, box.y + 10);
  await moveTo(0.01);
  await page.mouse.down();
  await page.evaluate(`{
    window.samples = [];
    const sample = (time) => {
      samples.push([time, document.querySelector(".sides h3 small").textContent]);
      requestAnimationFrame(sample);
    };
    requestAnimationFrame(sample);
  }`);
  const moves: Promise<void>[] = [];
  for (let i = 1; i <= MOVES; i++) {
    moves.push(moveTo(0.01 + (0.98 * i) / MOVES));
    await sleep(FRAME_MS);
  }
  await Promise.all(moves);
  const samples = await page.evaluate<[number, string][]>("samples");
  await page.mouse.up();
  const frames = samples.slice(1).map(([time], i) => time - samples[i][0]);
  const seconds = frames.reduce((sum, frame) => sum + frame, 0) / 1000;
  return { frames, scenes: new Set(samples.map(([, step]) => step)).size / seconds };
}

/** From the key's event to the frame that shows an answer for another action. */
async function ask(page: Page, steps: number): Promise<number[]> {
  await page.getByLabel("Outcome", { exact: true }).selectOption({ label: "action" });
  await page.evaluate(`addEventListener("keydown", ({ timeStamp }) => (window.pressed = timeStamp))`);
  const field = page.getByLabel("Step", { exact: true });
  const times: number[] = [];
  for (let i = 0; i <= QUESTIONS; i++) {
    await field.fill(String((i * 104_729) % steps));
    await field.blur();
    await sleep(500);
    await page.keyboard.press("Enter");
    const shown = await timeWhen(
      page,
      `document.querySelector(".stage[aria-busy=false] :is(.badge, .notice:not(.busy) p)")`,
    );
    times.push(shown - (await page.evaluate<number>("pressed")));
    await page.keyboard.press("Escape");
  }
  return times;
}
