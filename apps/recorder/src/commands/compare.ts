// `elsewise compare`: where two policies act differently, and which does better there.

import { basename } from "node:path";
import { type Command, Option } from "commander";
import { AGENT_FORMS, agentMapOption } from "../agent.ts";
import { type ExaminationFlags, policyFor, printExamination, withExaminationFlags } from "../examination.ts";
import { whole } from "../options.ts";

interface Flags extends ExaminationFlags {
  against?: string;
}

export function register(program: Command): void {
  withExaminationFlags(program.command("compare"))
    .description("find where two policies act differently, and which does better there")
    .option("--agent <file>", `${AGENT_FORMS} (default: this run)`)
    .addOption(new Option("--policy <version>", "or this stored policy").argParser(whole).conflicts("agent"))
    .option("--against <file|version>", "the agent or stored policy to compare it with (default: the earliest)")
    .addOption(agentMapOption())
    .action(async (run: string, flags: Flags) => {
      const { compare, pairOf } = await import("@elsewise/core/audit");
      const { RunReader } = await import("@elsewise/core/run");
      // At most one of the two is the policy that was recorded.
      const taking = { agentMap: flags.agentMap, otherPolicy: true };
      const agent = flags.policy ?? (await policyFor(run, flags.agent, taking));
      const against = await policyFor(run, flags.against, taking);
      const files = [
        typeof agent === "object" ? flags.agent : undefined,
        typeof against === "object" ? flags.against : undefined,
      ];
      const short = files.map((file) => file && basename(file));
      const [first, second] = short[0] === short[1] ? files : short;
      const kept = await (await RunReader.open(run)).policies();
      const { names } = pairOf(kept, { agent, against, names: [first, second] });
      await printExamination(run, flags, "comparing", names, (options) =>
        compare(run, { ...options, agent, against, names }),
      );
    });
}
