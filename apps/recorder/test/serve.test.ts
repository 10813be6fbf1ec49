// The built command, under the faults that only a real process can have.

import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { connect, Recorder } from "@elsewise/client";
import { box } from "@elsewise/gym";
import { afterEach, beforeEach, expect, it, onTestFinished, vi } from "vitest";
import {
  batch,
  isAlive,
  range,
  serve as unannounced,
  spec,
  stored,
  temporary,
  until,
} from "../../../packages/core/test/serve/fixture.ts";

const COMMAND = fileURLToPath(new URL("../bin/elsewise.js", import.meta.url));

let runs;
beforeEach(() => {
  runs = temporary();
  vi.stubEnv("ELSEWISE_HOME", temporary());
});
afterEach(() => vi.unstubAllEnvs());

async function serve(limit = "unlimited", { cwd, options = [] } = {}) {
  const script = `ulimit -f ${limit}; exec "$@"`;
  const server = spawn(
    "sh",
    ["-c", script, "sh", process.execPath, COMMAND, "serve", runs, "--port", "0", ...options],
    {
      cwd,
      detached: true,
    },
  );
  const exited = once(server, "exit");
  onTestFinished(() => (server.kill("SIGKILL"), exited));
  let stderr = "";
  server.stderr.on("data", (data) => (stderr += data));
  const [link] = await once(createInterface(server.stdout), "line");
  return { pid: server.pid, link, exited, stderr: () => stderr };
}

/** The server leads a process group. A zombie has ended, whether or not anything reaps it. */
function group(leader) {
  const rows = execFileSync("ps", ["-A", "-o", "pgid=,stat="], { encoding: "utf8" }).split("\n");
  return rows.map((row) => row.trim().split(/\s+/)).filter(([id, state]) => Number(id) === leader && state[0] !== "Z");
}

function recorder(warnings = [], options = {}) {
  return new Recorder({ run: "run", spec, closeMs: 150_000, onWarning: (line) => warnings.push(line), ...options });
}

async function withChildren() {
  const server = await serve();
  const [source, events] = [recorder(), []];
  await source.observer.subscribe({ topic: "steps", run: "run" }, (event) => events.push(event)).ready;
  source.recordBatch(batch(0, 10));
  await until(() => events.length > 0);
  await source.close();
  expect(group(server.pid).length).toBeGreaterThan(1);
  return server;
}

it("prints a link that works, and leaves nothing behind after Ctrl-C", async () => {
  const server = await withChildren();
  expect(server.link).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#token=\w{48}$/);
  (await connect({ url: server.link })).close();
  process.kill(-server.pid, "SIGINT");
  expect(await server.exited).toEqual([0, null]);
  expect(group(server.pid)).toEqual([]);
  expect(readdirSync(join(process.env.ELSEWISE_HOME, "servers"))).toEqual([]);
});

it("takes its children along when it is killed", async () => {
  const server = await withChildren();
  process.kill(server.pid, "SIGKILL");
  await server.exited;
  await until(() => group(server.pid).length === 0);
  expect(isAlive(server.pid)).toBe(false);
});

it("stores every step exactly once, though it is killed under load and comes back on other ports", async () => {
  const source = recorder();
  let sent = 0;
  for (let round = 0; round < 3; round++) {
    const server = await serve();
    const goal = source.tally.stored + 2000;
    await until(() => (source.recordBatch(batch(100 * sent++, 100)), source.tally.stored > goal));
    source.recordBatch(batch(100 * sent++, 100));
    process.kill(server.pid, "SIGKILL");
    await server.exited;
  }
  await serve();
  expect((await source.close()).dropped).toBe(0);
  expect([...(await stored({ runs })).times]).toEqual(range(100 * sent));
});

it("says that the disk is full, and loses nothing once there is room", async () => {
  const [full, warnings] = [await serve("128"), []];
  const source = recorder(warnings);
  source.recordBatch(batch(0, 10));
  await source.flush();
  source.recordBatch(batch(10, 20_000));
  source.recordBatch(batch(20_010, 10));
  await until(() => warnings.some((line) => line.includes("the disk is full")));
  await until(() => full.stderr().includes("warning: the disk is full"));
  expect(warnings).toHaveLength(1);

  // The bounds make this one's run.json too large to write.
  const wide = { observation_space: box([10_000], { low: range(10_000) }) };
  const late = recorder(warnings, { run: "late", spec: wide });
  await late.record({ observation: range(10_000) });
  await until(() => warnings.some((line) => line.includes("run.json")));
  process.kill(full.pid, "SIGTERM");
  await full.exited;
  await serve();
  expect((await source.close()).dropped).toBe(0);
  expect([...(await stored({ runs })).times]).toEqual(range(20_020));
  expect((await late.close()).stored).toBe(1);
});

it("lets a script that forgets close() deliver its steps and end", async () => {
  await serve();
  const script = `import { Recorder } from "@elsewise/client";
    new Recorder({ run: "run", spec: ${JSON.stringify(spec)}, closeMs: 150000 }).record({ observation: [1, 2] });`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", script], { cwd: join(COMMAND, "..") });
  expect(await once(child, "exit")).toEqual([0, null]);
  expect((await stored({ runs })).count).toBe(1);
});

it("answers after its working folder is deleted, and brings back no run that was deleted while it trained", async () => {
  const cwd = temporary();
  const server = await serve(undefined, { cwd });
  rmSync(cwd, { recursive: true });
  const source = recorder();
  source.recordBatch(batch(0, 10));
  await source.flush();
  expect(await source.observer.view("run", "summary")).toMatchObject({ steps: 10 });
  const training = new Promise((resolve) => source.observer.subscribe({ topic: "training", run: "run" }, resolve));
  source.recordBatch(batch(10, 600));
  await training;
  await source.close();
  // Unlike `rmSync`, it lists the folder again when the server has just written to it.
  await rm(runs, { recursive: true, maxRetries: 5 });
  await until(() => server.stderr().includes('training on "run" has stopped'));
  expect(existsSync(runs)).toBe(false);
});

it("takes no run of another project, and is not hidden by the file of a server that was killed", async () => {
  await serve(undefined, { options: ["--project"] });
  const warnings = [];
  const stranger = recorder(warnings, { closeMs: 1 });
  await until(() => warnings.some((line) => line.includes("no server")));
  await stranger.close();

  // The stale file is newer, and its process id and its port are both in use.
  const servers = join(process.env.ELSEWISE_HOME, "servers");
  const living = JSON.parse(readFileSync(join(servers, readdirSync(servers)[0]), "utf8"));
  const { url } = await unannounced();
  writeFileSync(join(servers, "1.json"), JSON.stringify({ ...living, url, started: Date.now() }));
  vi.stubEnv("ELSEWISE_RUNS", runs);
  const own = recorder();
  own.recordBatch(batch(0, 10));
  expect((await own.close()).stored).toBe(10);
  expect((await stored({ runs })).count).toBe(10);
});

it.each([
  [["--adapter", COMMAND.replace("bin/elsewise.js", "dist/options.js")], 'must export "adapter"'],
  [["--memory", "512"], "size with a unit"],
  [["--memory", "10MB"], "needs 800 MB of memory, not 10 MB"],
  [["--terms", "absent.js"], "there is no module at"],
])("refuses %j in one line", (options, cause) => {
  const { status, stderr } = spawnSync(process.execPath, [COMMAND, "serve", runs, ...options], { encoding: "utf8" });
  expect([status, stderr]).toEqual([1, expect.stringMatching(new RegExp(`^error: .*${cause}.*\n$`))]);
});
