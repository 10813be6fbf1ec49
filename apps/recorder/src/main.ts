// The `elsewise` command. Each file in commands/ is one subcommand and exports `register`.

import { readdirSync, readFileSync } from "node:fs";
import { Command } from "commander";
import { guard } from "./terminal/guard.ts";

const COMMANDS = new URL("commands/", import.meta.url);

export async function main(argv: string[]): Promise<void> {
  guard(process.stdout);
  guard(process.stderr);
  const { version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
  const program = new Command("elsewise")
    .description("Counterfactual explanations for reinforcement-learning agents")
    .version(version);

  // Loading only the command that was named keeps start-up short.
  const all = readdirSync(COMMANDS).filter((file) => file.endsWith(".js"));
  const named = all.filter((file) => file === `${argv[2]}.js`);
  for (const file of named.length > 0 ? named : all) {
    const { register }: { register(program: Command): void } = await import(new URL(file, COMMANDS).href);
    register(program);
  }

  process.stdout.on("error", (error: NodeJS.ErrnoException) => (error.code === "EPIPE" ? process.exit() : fail(error)));
  process.on("uncaughtException", fail);
  await program.parseAsync(argv).catch(fail);
}

function fail(error: unknown): never {
  const message = error instanceof Error ? error.message : String(error);
  console.error(`error: ${message.replace(/\s*\n\s*/g, " ")}`);
  process.exit(1);
}
