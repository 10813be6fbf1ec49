// `elsewise ask`: runs an ONNX agent for a Python process that plays it. It is not for people, so help leaves it out.

import type { Command } from "commander";

export function register(program: Command): void {
  program.command("ask", { hidden: true }).action(async () => {
    // Ctrl-C is for the player, which may want one more answer before it closes the pipe.
    process.on("SIGINT", () => {});
    await (await import("../environments/piped-agent.ts")).answerOverPipe(process.stdin, process.stdout);
  });
}
