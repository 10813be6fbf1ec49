// What the Python plugin and a server on the same machine cost Stable-Baselines3. It needs two idle cores.

import { connect } from "@elsewise/client";
import type { Figure } from "./figure.ts";
import { pluginScript, served } from "./plugin.ts";
import { percentile } from "./timing.ts";

const TASKS = [
  { task: "cartpole", name: "PPO on 8 CartPoles", steps: 100_000 },
  { task: "pong", name: "PPO on 8 Pongs with stacked frames", steps: 3072 },
  { task: "dqn", name: "DQN on one CartPole", steps: 30_000 },
];

type Trained = Record<"wall" | "thread" | "plugin" | "weights" | "steps", number>;

export async function run(pairs = 2): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const { task, name, steps } of TASKS) {
    const [alone, recorded]: Trained[][] = [[], []];
    // In turns, so that a drift in the machine's speed falls on both.
    for (let pair = 0; pair < pairs; pair++) {
      alone.push(await pluginScript("learn.py", [task, steps]));
      recorded.push(await served((link) => record(task, steps, link)));
      if (recorded[pair].weights !== alone[pair].weights) throw new Error(`the plugin changed the training of ${task}`);
    }
    const median = (runs: Trained[], of: (run: Trained) => number): number => percentile(runs.map(of), 50);
    const work = `${name}, ${steps.toLocaleString("en")} steps`;
    figures.push(
      {
        name: `${work}: wall time with the plugin, from its import until the server has everything`,
        value: median(recorded, ({ wall }) => wall),
        unit: "s",
        peer: { name: "the same run alone", value: median(alone, ({ wall }) => wall) },
      },
      {
        name: `${work}: the plugin's share of the training thread's CPU time`,
        value: median(recorded, ({ plugin, thread }) => (100 * plugin) / thread),
        unit: "%",
      },
    );
  }
  return figures;
}

async function record(task: string, steps: number, link: string): Promise<Trained> {
  const trained = await pluginScript<Trained>("learn.py", [task, steps, task], link);
  const observer = await connect({ url: link });
  const [stored] = await observer.runs().finally(() => observer.close());
  if (stored.steps !== trained.steps) throw new Error(`${stored.steps} of ${trained.steps} steps were stored`);
  return trained;
}
