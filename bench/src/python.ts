// What the Python plugin costs Stable-Baselines3, and how fast Python gets answers.
// BENCH_PYTHON needs the dependencies of python/ with its `sb3` extra.

import { fileURLToPath } from "node:url";
import type { Figure } from "./figure.ts";
import { inTemporaryFolder, serve } from "./serving/process.ts";
import { percentile, python } from "./timing.ts";

const RUN = "ppo";
const ROOT = fileURLToPath(new URL("../..", import.meta.url));

type Seconds = Record<string, number>;

export async function run(steps = 100_000, pairs = 3): Promise<Figure[]> {
  const alone: Seconds[] = [];
  const recorded: Seconds[] = [];
  let asked: Seconds = {};
  // In turns, so that a drift in the machine's speed falls on both.
  for (let pair = 1; pair <= pairs; pair++) {
    alone.push(await secondsOf("ppo.py", ["tuned", steps]));
    await served(async (link) => {
      recorded.push(await secondsOf("ppo.py", ["tuned", steps, RUN], link));
      if (pair === pairs) asked = await secondsOf("explain.py", [RUN], link);
    });
  }
  const plain = await served((link) => secondsOf("ppo.py", ["default", steps, RUN], link));

  const ppo = `Stable-Baselines3 PPO on 8 CartPoles, ${steps.toLocaleString("en")} steps`;
  const share = (settings: string, runs: Seconds[]): Figure => ({
    name: `${ppo}, ${settings}: the plugin's share of the training thread's CPU time`,
    value: percentile(
      runs.map(({ plugin, thread }) => (100 * plugin) / thread),
      50,
    ),
    unit: "%",
  });
  return [
    share("default settings", [plain]),
    share("RL Zoo's settings", recorded),
    {
      name: `${ppo}, RL Zoo's settings: wall time with the plugin, its import included, and the server training beside it`,
      value: percentile(
        recorded.map(({ wall }) => wall),
        50,
      ),
      unit: "s",
      peer: {
        name: "the same run alone",
        value: percentile(
          alone.map(({ wall }) => wall),
          50,
        ),
      },
    },
    {
      name: "importing elsewise.sb3, once",
      value: percentile(
        recorded.map(({ importing }) => importing),
        50,
      ),
      unit: "s",
    },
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

async function secondsOf(script: string, args: (string | number)[], link = ""): Promise<Seconds> {
  const env = { PYTHONPATH: `${ROOT}python/src`, ELSEWISE_URL: link };
  return JSON.parse((await python([`${ROOT}bench/python/${script}`, ...args.map(String)], env)).stdout);
}
