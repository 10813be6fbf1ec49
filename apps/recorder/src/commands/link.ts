// `elsewise link`: the viewer's link with its token, which a training's log leaves out.

import { chooseServer, localToken, stateFolder } from "@elsewise/client/local";
import type { Command } from "commander";

export function register(program: Command): void {
  program
    .command("link")
    .description("print the viewer's link, with its token, for this project's server")
    .argument("[run]", "the name of a run to open")
    .action(link);
}

async function link(run: string | undefined): Promise<void> {
  const state = stateFolder();
  const server = await chooseServer(state, {});
  if (!server) throw new Error('no server is running; "elsewise serve" starts one and prints its link');
  console.error(`The runs in ${server.runs}:`);
  console.log(`${server.url}/#${new URLSearchParams({ token: localToken(state), ...(run && { run }) })}`);
}
