// The `elsewise` command. Each file in commands/ is one subcommand and exports `register`.

import { readFileSync } from "node:fs";
import { Command } from "commander";
import { guard } from "./terminal/guard.ts";

const COMMANDS: Record<string, () => Promise<{ register(program: Command): void }>> = {
  ask: () => import("./commands/ask.ts"),
  audit: () => import("./commands/audit.ts"),
  check: () => import("./commands/check.ts"),
  compare: () => import("./commands/compare.ts"),
  demo: () => import("./commands/demo.ts"),
  evaluate: () => import("./commands/evaluate.ts"),
  explain: () => import("./commands/explain.ts"),
  highlights: () => import("./commands/highlights.ts"),
  import: () => import("./commands/import.ts"),
  link: () => import("./commands/link.ts"),
  record: () => import("./commands/record.ts"),
  "save-check": () => import("./commands/save-check.ts"),
  serve: () => import("./commands/serve.ts"),
  things: () => import("./commands/things.ts"),
  train: () => import("./commands/train.ts"),
  "why-not": () => import("./commands/why-not.ts"),
};

export async function main(argv: string[]): Promise<void> {
  guard(process.stdout);
  guard(process.stderr);
  const { version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
  const program = new Command("elsewise")
    .description("A debugger for reinforcement-learning agents: audits, counterfactuals and rescues")
    .version(version);

  // Loading only the command that was named keeps start-up short.
  const wanted = Object.hasOwn(COMMANDS, argv[2]) ? [COMMANDS[argv[2]]] : Object.values(COMMANDS);
  for (const load of wanted) (await load()).register(program);

  process.stdout.on("error", (error: NodeJS.ErrnoException) => (error.code === "EPIPE" ? process.exit() : fail(error)));
  process.on("uncaughtException", fail);
  await program.parseAsync(argv).catch(fail);
}

function fail(error: unknown): never {
  const message = error instanceof Error ? error.message : String(error);
  console.error(`error: ${message.replace(/\s*\n\s*/g, " ")}`);
  process.exit(1);
}
