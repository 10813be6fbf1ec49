// How long a newcomer waits: from starting `elsewise demo` to its first answer, and to the end of its training.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Figure } from "./figure.ts";
import { COMMAND, sampleMemory } from "./serving/process.ts";

const LONGEST_SECONDS = 600;

export async function run(envs = ["cartpole", "canniballs", "assault"]): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const env of envs) figures.push(...(await watch(env)));
  return figures;
}

async function watch(env: string): Promise<Figure[]> {
  const start = performance.now();
  const demo = spawn(process.execPath, [COMMAND, "demo", env, "--json", "--seconds", String(LONGEST_SECONDS)]);
  const [closed, memory] = [once(demo, "close"), sampleMemory(Number(demo.pid))];
  const [answers, log] = [createInterface(demo.stdout), createInterface(demo.stderr)];
  let last = "";
  log.on("line", (line) => (last = line));
  const first = (lines: typeof log, pattern: RegExp): Promise<{ seconds: number; score: number }> =>
    new Promise((resolve, reject) => {
      lines.on("line", (line) => {
        const match = pattern.exec(line);
        if (match) resolve({ seconds: (performance.now() - start) / 1000, score: Number(match[1]) });
      });
      void closed.then(() => reject(new Error(`demo ${env} ended without a line like ${pattern}: ${last}`)));
    });
  const seen = Promise.all([
    first(answers, /^\{/),
    first(log, /^Random play.* mean return (.+)\.$/),
    first(log, /^Trained .* mean return (.+)\.$/),
  ]);
  await Promise.allSettled([seen]);
  const megabytes = Math.max(...(await memory()));
  demo.kill();
  await closed;
  const [answer, random, trained] = await seen;
  const name = `elsewise demo ${env}`;
  return [
    { name: `${name}, first answer`, value: answer.seconds, unit: "s" },
    { name: `${name}, end of training`, value: trained.seconds, unit: "s" },
    { name: `${name}, trained agent`, value: trained.score, unit: "mean return", higherIsBetter: true },
    { name: `${name}, random play`, value: random.score, unit: "mean return", higherIsBetter: true },
    { name: `${name}, peak memory of all its processes`, value: megabytes, unit: "MB" },
  ];
}
