// `elsewise check`: runs saved checks on a policy, and fails unless all of them hold.

import type { Command } from "commander";
import { AGENT_FORMS, type AgentFlags, agentMapOption, readAgent } from "../agent.ts";
import { ENVIRONMENTS } from "../environments/index.ts";
import { type SimulatorFlags, withSimulatorFlags } from "../simulator-options.ts";
import { renderCheck, renderTally } from "../terminal/checks.ts";

interface Options extends AgentFlags, SimulatorFlags {
  agent: string;
  json?: boolean;
}

export function register(program: Command): void {
  withSimulatorFlags(program.command("check"))
    .description("run saved checks on a policy, and exit with 1 unless all of them hold")
    .argument("<checks...>", "files of checks, or folders of them")
    .requiredOption("--agent <file>", AGENT_FORMS)
    .addOption(agentMapOption())
    .option("--json", "print one result a line")
    .action(check);
}

async function check(paths: string[], { agent, agentMap, env, workers, ray, json }: Options): Promise<void> {
  const { readChecks, runChecks } = await import("@elsewise/core/audit");
  const checks = await readChecks(paths);
  const { sourceOf } = await import("../simulator.ts");
  const { rayWorkers } = await import("@elsewise/core/simulator");
  const policy = await readAgent(agent, checks[0].check.spec);
  if (env !== undefined && !Object.hasOwn(ENVIRONMENTS, env)) {
    // The user may have mended the environment and given it a new id, so this is no error.
    const others = new Set(checks.flatMap(({ check }) => check.spec.env_id ?? []).filter((id) => !env.endsWith(id)));
    for (const id of others) console.error(`note: checks that were saved in ${id} are played in ${env}`);
  }
  // Ctrl-C would otherwise leave the episodes that were played in a temporary folder.
  const interrupt = new AbortController();
  process.once("SIGINT", () => interrupt.abort());
  const results = await runChecks(checks, {
    agent: policy,
    map: agentMap,
    simulator:
      env === undefined
        ? undefined
        : (spec) => sourceOf(env, spec, ray === undefined ? undefined : rayWorkers(ray, workers ?? 1)),
    workers,
    signal: interrupt.signal,
    onResult: (result) => console.log(json ? JSON.stringify(result) : `${renderCheck(result)}\n`),
  }).finally(() => {
    if (interrupt.signal.aborted) process.kill(process.pid, "SIGINT");
  });
  if (!json) console.log(renderTally(results));
  if (results.some(({ holds }) => !holds)) process.exitCode = 1;
}
