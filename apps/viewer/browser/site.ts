// A real server with a copy of the recorded runs, and a real browser that notes whatever a page does wrong.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium, firefox } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, inject } from "vitest";
import { COMMAND } from "./runs.ts";

const downloads = mkdtempSync(join(tmpdir(), "elsewise-downloads-"));
afterAll(() => rmSync(downloads, { recursive: true }));

const QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"];
/** Firefox reports this as the page's error, though the page has dealt with it. */
const LOST_SERVER = /establish a connection to the server at ws:|The connection to ws:\S+ was interrupted/;
const BROWSERS = {
  chromium: () => chromium.launch({ executablePath: process.env.CHROMIUM, args: QUIET }),
  // A stock Firefox, over WebDriver BiDi. From 1.65 on, Playwright sends a command that Firefox ESR 153 does not know.
  firefox: () =>
    firefox.launch({
      executablePath: process.env.FIREFOX,
      channel: "moz-firefox",
      downloadsPath: downloads,
      // After a download it would take the focus from the page, for its panel or for a saved image's tab.
      firefoxUserPrefs: {
        "browser.download.alwaysOpenPanel": false,
        "browser.download.viewableInternally.enabledTypes": "",
      },
    }),
};

export function useSite(...options) {
  const folder = mkdtempSync(join(tmpdir(), "elsewise-site-"));
  const faults = [];
  let server, browser;

  const site = {
    runs: join(folder, "runs"),
    link: "",
    url: "",
    token: "",
    async start() {
      const port = site.url ? new URL(site.url).port : "0";
      const env = { ...process.env, ELSEWISE_HOME: join(folder, "home"), ELSEWISE_TOKEN: "" };
      server = spawn(process.execPath, [COMMAND, "serve", site.runs, "--port", port, ...options], {
        env,
        stdio: ["ignore", "pipe", "ignore"],
      });
      site.link = String(await once(server.stdout, "data")).trim();
      [site.url, site.token] = site.link.split("#token=");
    },
    async stop(signal = "SIGTERM") {
      server.kill(signal);
      await once(server, "exit");
    },
    /** In a browser profile of its own. */
    async open(address) {
      const context = await browser.newContext({ viewport: { width: 1366, height: 768 } });
      context.setDefaultTimeout(90_000);
      context.on("weberror", (event) => LOST_SERVER.test(event.error().message) || faults.push(event.error().stack));
      context.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`));
      context.on("console", (line) => /Content Security Policy/i.test(line.text()) && faults.push(line.text()));
      context.on("request", (request) => {
        if (![site.url, "data:", "blob:"].some((own) => request.url().startsWith(own))) faults.push(request.url());
      });
      const page = await context.newPage();
      await page.goto(address);
      return page;
    },
    /** The printed link, with more of a route. */
    visit: (route) => site.open(`${site.link}&${new URLSearchParams(route)}`),
  };

  beforeAll(async () => {
    cpSync(inject("runs"), site.runs, { recursive: true });
    [browser] = await Promise.all([BROWSERS[inject("browser")](), site.start()]);
  });
  afterEach(async () => {
    for (const context of browser.contexts()) await context.close();
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(async () => {
    await Promise.all([browser.close(), site.stop()]);
    rmSync(folder, { recursive: true });
  });
  return site;
}

export function textOf(locator) {
  return expect.poll(() => locator.innerText());
}

/** Into the folder that SHOTS names, if any. In Firefox, the style that Playwright adds for it would count as a fault. */
export async function shoot(page, name) {
  if (process.env.SHOTS && inject("browser") === "chromium")
    await page.screenshot({ path: join(process.env.SHOTS, `${name}.png`) });
}

export async function downloaded(page, button) {
  return (await saved(page, button)).bytes;
}

/** The file that a button saves. */
export async function saved(page, button) {
  const click = () => page.getByRole("button", { name: button, exact: true }).click();
  if (inject("browser") === "chromium") {
    const [download] = await Promise.all([page.waitForEvent("download"), click()]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }
  // Playwright hears nothing when Firefox saves a blob. The file stays empty, beside a ".part", until it is whole.
  await click();
  const whole = () =>
    readdirSync(downloads).find(
      (name) => !name.endsWith(".part") && statSync(join(downloads, name), { throwIfNoEntry: false })?.size,
    );
  await expect.poll(whole).toBeDefined();
  const name = whole();
  const bytes = readFileSync(join(downloads, name));
  rmSync(join(downloads, name));
  return { name, bytes };
}
