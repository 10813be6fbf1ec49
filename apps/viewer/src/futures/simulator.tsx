// Whether the run has a simulator, and how to give it one.

import type { FutureViewReplies } from "@elsewise/client";
import type { VNode } from "preact";
import { Notice } from "../parts/notice.tsx";
import { type Remote, useRemote } from "../remote.ts";
import type { Run } from "../run.ts";
import { observer } from "../server.ts";

export function useSimulator({ name, info }: Run): Remote<FutureViewReplies["simulator"]> {
  return useRemote([name, info.simulator], (signal) => observer.view(name, "simulator", {}, { signal }));
}

export function NoSimulator({ run }: { run: Run }): VNode {
  const id = run.spec.env_id ?? "ID";
  // The id is the run's own text, and the line is for a shell.
  const word = /^[\w:./-]+$/.test(id) ? id : `'${id.replaceAll("'", "'\\''")}'`;
  return (
    <Notice title="This needs the simulator">
      <p>Opening a run never runs code, so the environment has to be named. Start the server with it:</p>
      <pre>elsewise serve --env {word}</pre>
      <p>Or offer it from Python, and this page goes on by itself:</p>
      <pre>
        run = elsewise.connect({JSON.stringify(run.name)}, env={JSON.stringify(id)})
      </pre>
    </Notice>
  );
}
