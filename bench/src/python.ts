// How fast Python gets answers about a training run, beside the same queries over the bare WebSocket.

import { connect, type Query } from "@elsewise/client";
import type { Figure } from "./figure.ts";
import { pluginScript, served } from "./plugin.ts";
import { medianOf } from "./timing.ts";

const RUN = "ppo";

interface Asked {
  one: number;
  together: number;
  confirmed: number;
  /** Those that were asked one at a time. */
  queries: Query[];
}

export function run(steps = 100_000): Promise<Figure[]> {
  return served(async (link) => {
    await pluginScript("learn.py", ["cartpole", steps, RUN], link);
    const { one, together, confirmed, queries } = await pluginScript<Asked>("explain.py", [RUN], link);
    const observer = await connect({ url: link });
    const bare = await medianOf(queries, (query) => observer.explain(RUN, query)).finally(() => observer.close());
    return [
      {
        name: "explain from Python, CartPole, one query, median",
        value: 1000 * one,
        unit: "ms",
        peer: { name: "the same queries over the bare WebSocket", value: bare },
      },
      { name: "explain_all from Python, CartPole, 600 queries", value: together, unit: "s" },
      { name: "of those, found and confirmed by the agent", value: confirmed, unit: "queries", higherIsBetter: true },
    ];
  });
}
