import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { connect } from "@elsewise/client";
import { expect, onTestFinished, test, vi } from "vitest";
import { BIN } from "./command.ts";

// A demo is several busy processes, which a loaded machine slows more than it does other tests.
const PATIENCE = { timeout: 500_000, interval: 100 };
vi.setConfig({ testTimeout: 600_000 });

/** The demo leads a process group of its own, as under a shell, and has its own temporary folder. */
async function startDemo(...args) {
  const folder = await mkdtemp(join(tmpdir(), "elsewise-test-"));
  const env = { ...process.env, TMPDIR: folder, ELSEWISE_HOME: join(folder, "home") };
  const child = spawn("node", [BIN, "demo", ...args], { env, detached: true });
  const signalGroup = (signal) => {
    try {
      return process.kill(-child.pid, signal);
    } catch {
      return false;
    }
  };
  const demo = {
    stdout: "",
    stderr: "",
    signalGroup,
    closed: once(child, "close"),
    async expectCleanExit() {
      expect([await demo.closed, demo.stderr.match(/^error.*/im)]).toEqual([[0, null], null]);
      await vi.waitUntil(() => !signalGroup(0), PATIENCE);
      expect(await readdir(folder)).toEqual([]);
    },
  };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (demo[name] += text));
  onTestFinished(() => (signalGroup("SIGKILL"), rm(folder, { recursive: true })));
  return demo;
}

test("learns CartPole, serves the run, prints answers that the agent bore out, and stops at Ctrl-C", async () => {
  const demo = await startDemo("--json");
  const [, learned] = await vi.waitUntil(() => /Trained for .* mean return ([\d.]+)\./.exec(demo.stderr), PATIENCE);
  expect(Number(learned)).toBeGreaterThanOrEqual(475);
  // Gymnasium's CartPole lasts about 22 steps under random play.
  const [, random] = /Random play.* mean return ([\d.]+)\./.exec(demo.stderr);
  expect(Math.abs(Number(random) - 22)).toBeLessThan(4);

  const [, url, token] = /(http:\S+)\/#token=(\S+)/.exec(demo.stderr);
  const observer = await connect({ url, token });
  expect(await observer.runs()).toMatchObject([{ name: "cartpole", state: "live", dropped: 0 }]);
  observer.close();

  await vi.waitUntil(() => demo.stdout.split("\n").length > 3, PATIENCE);
  demo.signalGroup("SIGINT");
  await demo.expectCleanExit();
  const answers = demo.stdout.trim().split("\n").map(JSON.parse);
  for (const answer of answers) expect(answer).toMatchObject({ found: true, observation: { length: 4 } });
  expect(answers.at(-1).evidence).toBe("agent");
  expect(new Set(answers.map(({ text }) => text)).size).toBeGreaterThan(1);
});

test("shows Canniballs boards side by side", async () => {
  const demo = await startDemo("canniballs");
  await vi.waitUntil(() => /░{24}.+░{24}/.test(demo.stdout), PATIENCE);
  demo.signalGroup("SIGTERM");
  await demo.expectCleanExit();
});

test("stops by itself, even before there is anything to say", async () => {
  await (await startDemo("--seconds", "0.1")).expectCleanExit();
});
