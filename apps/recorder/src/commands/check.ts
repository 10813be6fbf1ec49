// `elsewise check`: runs saved checks on a policy, and fails unless all of them hold.

import type { Command } from "commander";
import { AGENT_FORMS, type AgentFlags, agentMapOption, readAgent } from "../agent.ts";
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
  const results = await runChecks(checks, {
    agent: await readAgent(agent, checks[0].check.spec),
    map: agentMap,
    simulator:
      env === undefined
        ? undefined
        : (spec) => sourceOf(env, spec, ray === undefined ? undefined : rayWorkers(ray, workers ?? 1)),
    workers,
    onResult: (result) => console.log(json ? JSON.stringify(result) : `${renderCheck(result)}\n`),
  });
  if (!json) console.log(renderTally(results));
  if (results.some(({ holds }) => !holds)) process.exitCode = 1;
}
