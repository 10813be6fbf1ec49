// `elsewise audit`: what is wrong with an agent, without being asked a question.

import { type Command, Option } from "commander";
import { withAgentFlags } from "../agent.ts";
import { type ExaminationFlags, policyFor, printExamination, withExaminationFlags } from "../examination.ts";
import { whole } from "../options.ts";

export function register(program: Command): void {
  withExaminationFlags(withAgentFlags(program.command("audit")))
    .description("find where the agent loses return, how it fails, and what it relies on")
    .option("--agent <file>", "an ONNX agent (default: the latest policy that the run keeps)")
    .addOption(new Option("--policy <version>", "or this stored policy").argParser(whole).conflicts("agent"))
    .action(async (run: string, flags: ExaminationFlags) => {
      const { audit } = await import("@elsewise/core/audit");
      const agent = flags.policy ?? (await policyFor(run, flags.agent, flags));
      await printExamination(run, flags, "auditing", (options) => audit(run, { ...options, agent }));
    });
}
