// `elsewise import`: makes a run from recordings.

import type { RunSpec } from "@elsewise/client";
import { actionShapeOf, type Layout, layoutOf, type Space } from "@elsewise/gym";
import { type Command, InvalidArgumentError, Option } from "commander";
import { number, whole } from "../options.ts";
import { progressBar } from "../terminal/progress.ts";

const MOST_NAMES = 12;

const list = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text.split(",").map((name) => name.trim()),
];

function range(text: string): number[] {
  const bounds = list(text).map(number);
  if (bounds.length !== 2 || bounds[0] >= bounds[1])
    throw new InvalidArgumentError("It must be LOW,HIGH, such as -1,1.");
  return bounds;
}

export function register(program: Command): void {
  program
    .command("import")
    .description("make a run from a recording")
    .argument("<file...>", "an .npz, .csv, .json or .jsonl file, or the Python plugin's .elsewise spool")
    .requiredOption("--out <run>", "the new run's folder")
    .option("--env-id <id>", "the environment, such as CartPole-v1, which gives names and a picture")
    .addOption(new Option("--channels <where>", "where the layers of a picture are").choices(["first", "last"]))
    .addOption(
      new Option("--first-axis <of>", "arrays are (steps, environments, …) or (episodes, steps, …)").choices([
        "steps",
        "episodes",
      ]),
    )
    .option("--features <names>", "the columns of a table that make up the observation", list)
    .option("--feature-names <names>", "names for the observation's features or layers", list)
    .option("--action-names <names>", "names for the action's choices or, if it is continuous, its dimensions", list)
    .option("--categorical <names>", "features, layers and outcomes that hold category ids", list)
    .option("--outcomes <names>", "columns that are outcomes of your own", list)
    .option("--action-sizes <sizes>", "the number of choices in each factor of the action", (text) =>
      list(text).map(whole),
    )
    .option("--action-range <low,high>", "the bounds of a continuous action", range)
    .action(async (files: string[], { out, ...options }) => {
      const [{ importRun }, { openRun }] = await Promise.all([
        import("@elsewise/core/import"),
        import("@elsewise/core/recognise"),
      ]);
      const bar = progressBar("importing");
      const stop = new AbortController();
      for (const signal of ["SIGINT", "SIGTERM"])
        process.once(signal, () => stop.abort(new Error("the import was stopped")));
      const onWarning = (message: string): void => {
        bar.clear();
        console.error(`warning: ${message}`);
      };
      const names = options.envId ? await import("../environment-names.ts") : undefined;
      const name = names && ((spec: RunSpec) => names.withPublicNames(spec, onWarning));
      await importRun(files, out, { ...options, name, onProgress: bar.update, onWarning, signal: stop.signal }).finally(
        bar.clear,
      );

      const run = await openRun(out);
      const { episodes, dropped } = await run.summary();
      const { observation_space, action_space, outcomes = [] } = names?.withSceneNames(run.spec) ?? run.spec;
      const last = await run.step(run.count - 1);
      const lines = {
        steps: `${run.count} in ${episodes} episode${episodes === 1 ? "" : "s"}${dropped > 0 ? `, ${dropped} dropped` : ""}`,
        observation: describe(layoutOf(observation_space)),
        action: action_space && describeAction(action_space),
        outputs: Object.keys(last.outputs).join(", "),
        outcomes: outcomes.map(({ name }) => name).join(", "),
        policies: (await run.policies()).join(", "),
      };
      console.log(`Imported ${out}`);
      for (const [name, text] of Object.entries(lines)) if (text) console.log(`  ${name.padEnd(12)} ${text}`);
    });
}

function someOf(names: string[]): string {
  return names.slice(0, MOST_NAMES).join(", ") + (names.length > MOST_NAMES ? ", …" : "");
}

function describeAction(space: Space): string {
  const { factors, ranges } = actionShapeOf(space);
  const features = "features" in space ? (space.features ?? []) : [];
  const names = features.flatMap(({ name, labels }) => (labels ? Object.values(labels) : [name]));
  const size = factors ? `${factors.join(" × ")} choices` : `${ranges?.length} continuous`;
  return names.length > 0 ? `${size}: ${someOf(names)}` : size;
}

function describe({ leaves }: Layout): string {
  const parts = leaves.map(({ name, dtype, shape, grid, features }) => {
    const frames = new Set(features.map(({ age }) => age)).size;
    const ids = grid && dtype !== "bool" && features.every(({ categorical }) => categorical);
    const reading = `${frames > 1 ? `, a stack of ${frames}` : ""}${ids ? ", category ids" : ""}`;
    return `${name} ${dtype} (${shape.join(", ")})${reading}: ${someOf(features.map((feature) => feature.name))}`.trim();
  });
  return parts.join("; ");
}
