// A real server with a copy of the recorded runs, and a real browser that notes whatever a page does wrong.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, inject } from "vitest";
import { COMMAND } from "./runs.ts";

const QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"];

export function useSite(...options) {
  const folder = mkdtempSync(join(tmpdir(), "elsewise-site-"));
  const faults = [];
  let server, browser;

  const site = {
    link: "",
    url: "",
    token: "",
    async start() {
      const port = site.url ? new URL(site.url).port : "0";
      const env = { ...process.env, ELSEWISE_HOME: join(folder, "home"), ELSEWISE_TOKEN: "" };
      server = spawn(process.execPath, [COMMAND, "serve", join(folder, "runs"), "--port", port, ...options], {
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
      context.on("weberror", (event) => faults.push(event.error().stack));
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
    cpSync(inject("runs"), join(folder, "runs"), { recursive: true });
    [browser] = await Promise.all([
      chromium.launch({ executablePath: process.env.CHROMIUM, args: QUIET }),
      site.start(),
    ]);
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

export async function downloaded(page, button) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: button, exact: true }).click(),
  ]);
  return readFileSync(await download.path());
}
