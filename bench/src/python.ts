// What the Python plugin costs Stable-Baselines3, and how fast Python gets answers.
// BENCH_PYTHON needs the dependencies of python/ with its `sb3` extra.

import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import type { Figure } from "./figure.ts";
import { inTemporaryFolder, serve } from "./serving/process.ts";

const RUN = "ppo";
const ROOT = fileURLToPath(new URL("../..", import.meta.url));

type Seconds = Record<string, number>;

export async function run(steps = 100_000, pairs = 3): Promise<Figure[]> {
  const alone: Seconds[] = [];
  const recorded: Seconds[] = [];
  let asked: Seconds = {};
  // In turns, so that a drift in the machine's speed falls on both.
  for (let pair = 1; pair <= pairs; pair++) {
    alone.push(await python("ppo.py", ["tuned", steps]));
    await served(async (link) => {
      recorded.push(await python("ppo.py", ["tuned", steps, RUN], link));
      if (pair === pairs) asked = await python("explain.py", [RUN], link);
    });
  }
  const plain = await served((link) => python("ppo.py", ["default", steps, RUN], link));

  const ppo = `Stable-Baselines3 PPO on 8 CartPoles, ${steps.toLocaleString("en")} steps`;
  const share = (settings: string, runs: Seconds[]): Figure => ({
    name: `${ppo}, ${settings}: the plugin's share of the training thread's CPU time`,
    value: median(runs.map(({ plugin, thread }) => (100 * plugin) / thread)),
    unit: "%",
  });
  return [
    share("default settings", [plain]),
    share("RL Zoo's settings", recorded),
    {
      name: `${ppo}, RL Zoo's settings: wall time with the plugin, its import included, and the server training beside it`,
      value: median(recorded.map(({ wall }) => wall)),
      unit: "s",
      peer: { name: "the same run alone", value: median(alone.map(({ wall }) => wall)) },
    },
    { name: "importing elsewise.sb3, once", value: median(recorded.map(({ importing }) => importing)), unit: "s" },
    { name: "explain from Python, CartPole, one query, median", value: 1000 * asked.one, unit: "ms" },
    { name: "explain_all from Python, CartPole, 600 queries", value: asked.together, unit: "s" },
    {
      name: "of those, found and confirmed by the agent",
      value: asked.confirmed,
      unit: "queries",
      higherIsBetter: true,
    },
  ];
}

function served<T>(work: (link: string) => Promise<T>): Promise<T> {
  return inTemporaryFolder(async (folder) => {
    const server = await serve(folder);
    return work(server.link).finally(() => server.stop());
  });
}

async function python(script: string, args: (string | number)[], link = ""): Promise<Seconds> {
  const { stdout } = await promisify(execFile)(
    process.env.BENCH_PYTHON ?? "python3",
    [`${ROOT}bench/python/${script}`, ...args.map(String)],
    { env: { ...process.env, PYTHONPATH: `${ROOT}python/src`, ELSEWISE_URL: link } },
  );
  return JSON.parse(stdout);
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}
