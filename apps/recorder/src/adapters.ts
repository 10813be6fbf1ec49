// The --adapter option, and the adapters that a command then has.

import type { RunSpec } from "@elsewise/client";
import type { AdapterModule } from "@elsewise/core/adapters";
import type { Proposer, Term } from "@elsewise/core/search";
import type { Command } from "commander";
import { each } from "./options.ts";

export interface AdapterFlags {
  adapter?: string[];
  terms?: string;
}

export function withAdapter(command: Command): Command {
  return command.option(
    "--adapter <module>",
    "a file or installed package with your environment's names, picture and rules (repeatable)",
    each,
  );
}

/** The user's come before the built-in ones. */
export async function adaptersOf(
  run: string | RunSpec,
  { adapter = [], terms }: AdapterFlags,
): Promise<AdapterModule<Proposer, Term>> {
  const { adaptersFor } = await import("@elsewise/core/adapters");
  const { scenes } = await import("./scenes.ts");
  const own = await adaptersFor<Proposer, Term>(run, [adapter, terms ?? []].flat());
  return { ...own, scenes: [...own.scenes, ...scenes] };
}
