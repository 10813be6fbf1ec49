// Writers in processes of their own, which are killed or run out of disk.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { createRandom } from "@elsewise/gym";
import { expect, test } from "vitest";
import { RunReader, RunWriter } from "../../src/run/index.ts";
import { scratch } from "./steps.ts";

/** Batch n holds the observations n·size, n·size + 1, …, in episodes of seven steps that straddle batches. */
const PRELUDE = `
  import { RunWriter } from "${new URL("../../dist/run/index.js", import.meta.url)}";
  const writer = await RunWriter.open(process.argv[1], { observation_space: { type: "Box", shape: [1], dtype: "uint32" } });
  const send = (producer, sequence, size = 5) => {
    const at = Uint32Array.from({ length: size }, (_, i) => sequence * size + i);
    const steps = {
      count: size, observations: [at], outputs: {}, custom: {}, policies: at.map(() => producer),
      episodes: at.map((n) => n / 7), times: at.map((n) => n % 7),
      terminations: Uint8Array.from(at, (n) => n % 7 === 6), truncations: new Uint8Array(size),
    };
    return writer.append(steps, { producer: String(producer), sequence });
  };`;

function start(run: string, script: string, limit = "") {
  const node = [process.execPath, "--input-type=module", "-e", PRELUDE + script, run];
  const child = spawn("sh", ["-c", `${limit} exec "$@"`, "sh", ...node], { stdio: ["ignore", "pipe", "inherit"] });
  return { child, closed: once(child, "close"), lines: createInterface({ input: child.stdout }) };
}

test("after kill -9, every acknowledged step is there exactly once", async () => {
  const [run, random] = [scratch(), createRandom(1)];
  const acknowledged = [0, 0];
  for (let round = 0; round < 8; round++) {
    const script = `${JSON.stringify(acknowledged)}.forEach(async (from, producer) => {
      for (let n = Math.max(0, from - 2); ; n++) await send(producer, n).then(() => console.log(producer, n + 1));
    });`;
    const { child, closed, lines } = start(run, script);
    let left = 10 + random.integer(80);
    for await (const line of lines) {
      const [producer, count] = line.split(" ").map(Number);
      acknowledged[producer] = Math.max(acknowledged[producer], count);
      if (left === 5) await expect(RunWriter.open(run)).rejects.toThrow(`written by process ${child.pid}`);
      if (--left === 0) child.kill("SIGKILL");
    }
    await closed;
  }

  const seen = [0, 0];
  const episodes = new Map<number, string>();
  for await (const steps of (await RunReader.open(run)).read()) {
    steps.policies.forEach((producer, row) => {
      const own = `${producer}/${Math.floor(seen[producer] / 7)}`;
      expect([steps.observations[0][row], episodes.get(steps.episodes[row]) ?? own]).toEqual([seen[producer]++, own]);
      episodes.set(steps.episodes[row], own);
    });
  }
  expect(episodes.size).toBe(Math.ceil(seen[0] / 7) + Math.ceil(seen[1] / 7));
  seen.forEach((count, producer) => expect(count).toBeGreaterThanOrEqual(5 * acknowledged[producer]));
  expect(Math.min(...acknowledged)).toBeGreaterThan(30);
});

test("a write that the disk refuses is reported, loses nothing, and can be sent again", async () => {
  const run = scratch();
  const script = `
    const attempt = (...args) => send(0, ...args).then(({ first }) => first, (error) => error.code + ": " + error.message);
    for (const args of [[0], [1, 50000], [2], [1], [2]]) console.log(await attempt(...args));
    await writer.close();`;
  const { closed, lines } = start(run, script, "ulimit -f 100;");
  const results = [];
  for await (const line of lines) results.push(line);
  await closed;
  const full = expect.stringMatching(/^limit: the disk is full: could not write .*arrow/);
  expect(results).toEqual(["0", full, full, "5", "10"]);
  expect((await RunReader.open(run)).count).toBe(15);
  expect(readdirSync(join(run, "steps")).filter((name) => /\.(arrow|tmp)$/.test(name))).toHaveLength(2);
});
