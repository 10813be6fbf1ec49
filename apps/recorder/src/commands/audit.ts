// `elsewise audit`: what is wrong with an agent, without being asked a question.

import { basename } from "node:path";
import { type Command, Option } from "commander";
import { AGENT_FORMS, withAgentFlags } from "../agent.ts";
import { type ExaminationFlags, policyFor, printExamination, withExaminationFlags } from "../examination.ts";
import { whole } from "../options.ts";

export function register(program: Command): void {
  withExaminationFlags(withAgentFlags(program.command("audit")))
    .description("find where the agent loses return, how it fails, and what it relies on")
    .option("--agent <file>", `${AGENT_FORMS} (default: this run)`)
    .addOption(new Option("--policy <version>", "or this stored policy").argParser(whole).conflicts("agent"))
    .action(async (run: string, flags: ExaminationFlags) => {
      const { audit } = await import("@elsewise/core/audit");
      const { RunReader } = await import("@elsewise/core/run");
      const kept = await (await RunReader.open(run)).policies();
      const agent = flags.policy ?? (await policyFor(run, flags.agent, flags)) ?? kept.at(-1);
      const name = typeof agent === "number" ? `policy ${agent}` : flags.agent && basename(flags.agent);
      await printExamination(run, flags, "auditing", name ? [name] : [], (options) =>
        audit(run, { ...options, agent }),
      );
    });
}
