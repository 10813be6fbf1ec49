// `elsewise import`: makes a run from recordings.

import { actionShapeOf, type Layout } from "@elsewise/gym";
import { type Command, InvalidArgumentError, Option } from "commander";
import { number, whole } from "../options.ts";
import { progressBar } from "../terminal/progress.ts";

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
    .argument("<file...>", "an .npz, .csv or .jsonl file, or the Python plugin's .elsewise spool")
    .requiredOption("--out <run>", "the new run's folder")
    .option("--env-id <id>", "the environment, such as CartPole-v1, which picks the scene")
    .addOption(new Option("--channels <where>", "where the layers of a picture are").choices(["first", "last"]))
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
      await importRun(files, out, { ...options, onProgress: bar.update, onWarning, signal: stop.signal }).finally(
        bar.clear,
      );

      const run = await openRun(out);
      const { episodes, dropped } = await run.summary();
      const { action_space, outcomes = [] } = run.spec;
      const { factors, ranges } = action_space ? actionShapeOf(action_space) : {};
      const last = await run.step(run.count - 1);
      const lines = {
        steps: `${run.count} in ${episodes} episode${episodes === 1 ? "" : "s"}${dropped > 0 ? `, ${dropped} dropped` : ""}`,
        observation: describe(run.layout),
        action: factors ? `${factors.join(" × ")} choices` : ranges && `${ranges.length} continuous`,
        outputs: Object.keys(last.outputs).join(", "),
        outcomes: outcomes.map(({ name }) => name).join(", "),
        policies: (await run.policies()).join(", "),
      };
      console.log(`Imported ${out}`);
      for (const [name, text] of Object.entries(lines)) if (text) console.log(`  ${name.padEnd(12)} ${text}`);
    });
}

function describe({ leaves }: Layout): string {
  const parts = leaves.map(({ name, dtype, shape, grid, features }) => {
    const names = features.slice(0, 12).map((feature) => feature.name);
    const frames = new Set(features.map(({ age }) => age)).size;
    const ids = grid && dtype !== "bool" && features.every(({ categorical }) => categorical);
    const reading = `${frames > 1 ? `, a stack of ${frames}` : ""}${ids ? ", category ids" : ""}`;
    return `${name} ${dtype} (${shape.join(", ")})${reading}: ${names.join(", ")}${features.length > 12 ? ", …" : ""}`.trim();
  });
  return parts.join("; ");
}
