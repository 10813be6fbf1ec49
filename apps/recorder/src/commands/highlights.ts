// `elsewise highlights`: the moments of a run that are most worth a look.

import type { Command } from "commander";
import { count, share } from "../options.ts";
import { tableText } from "../terminal/table.ts";

interface Options {
  outcome?: string;
  count: number;
  gamma?: number;
  json?: boolean;
}

export function register(program: Command): void {
  program
    .command("highlights")
    .description("list the moments most worth a look, for each outcome")
    .argument("<run>", "the run's folder")
    .option("--outcome <name>", "only this outcome")
    .option("--count <n>", "how many at each extreme", count, 3)
    .option("--gamma <discount>", "the agent's discount, for incongruity (default: the run's, else 0.99)", share)
    .option("--json", "print one JSON line for each")
    .action(list);
}

async function list(run: string, { outcome: wanted, count, gamma, json }: Options): Promise<void> {
  const [{ RunReader }, { batchesOf, highlightsIn }, { ElsewiseError }] = await Promise.all([
    import("@elsewise/core/run"),
    import("@elsewise/core/words"),
    import("@elsewise/client"),
  ]);
  const found = await highlightsIn(batchesOf(await RunReader.open(run), gamma), count);
  const folded = (name: string): string => name.toLowerCase().replace(/[_-]/g, " ");
  const chosen = [...found].filter(([name]) => wanted === undefined || folded(name) === folded(wanted));
  if (chosen.length === 0) {
    const has = found.size > 0 ? `; it has ${[...found.keys()].join(", ")}` : "";
    throw new ElsewiseError("bad_input", `the run has no numeric outcome${wanted ? ` "${wanted}"` : ""}${has}`);
  }
  const moments = chosen.flatMap(([outcome, highlights]) => highlights.map((moment) => ({ outcome, ...moment })));
  if (json) return moments.forEach((moment) => console.log(JSON.stringify(moment)));
  const rows = moments.map(({ outcome, side, step, episode, value, outlier }) => {
    return [outcome, side, String(step), String(episode), value.toPrecision(4), outlier ? "yes" : "no"];
  });
  console.log(tableText([["outcome", "side", "step", "episode", "value", "outlier"], ...rows]));
}
