// `elsewise why-not`: why the agent did not take an action, told by the evidence for it that is missing.

import { type Command, Option } from "commander";
import { type AdapterFlags, adaptersOf, withAdapter } from "../adapters.ts";
import { whole } from "../options.ts";
import { plain } from "../terminal/plain.ts";

const CHECKERS = ["exact", "classifier", "critic", "random"] as const;

interface Options extends AdapterFlags {
  step: number;
  action?: string;
  factor?: number;
  checker?: (typeof CHECKERS)[number];
  seed?: number;
  json?: boolean;
}

export function register(program: Command): void {
  withAdapter(program.command("why-not"))
    .description("say why the agent did not take an action")
    .argument("<run>", "the run's folder")
    .requiredOption("--step <n>", "the step, counted from 0", whole)
    .option("--action <name>", "the action it did not take, by label or id (default: the nearest other one)")
    .option("--factor <n>", "which factor of a multi-discrete action (default: 0)", whole)
    .addOption(
      new Option("--checker <name>", "what judges a phrase absent (default: critic with captions, else exact)").choices(
        CHECKERS,
      ),
    )
    .option("--seed <n>", "seeds the sample and the learned checkers (default: 0)", whole)
    .option("--json", "print the answer as JSON")
    .action(async (run: string, { json, seed, adapter, ...query }: Options) => {
      const [{ openRun }, { WhyNot }, { adapterFor, withNames }] = await Promise.all([
        import("@elsewise/core/recognise"),
        import("@elsewise/core/words"),
        import("@elsewise/client"),
      ]);
      const reader = await openRun(run);
      const spec = withNames(reader.spec, adapterFor(reader.spec, await adaptersOf(reader.spec, { adapter })));
      const whyNot = await WhyNot.open(reader, { spec, seed });
      const answer = await whyNot.explain(query).finally(() => whyNot.close());
      console.log(json ? JSON.stringify(answer) : plain(answer.text));
    });
}
