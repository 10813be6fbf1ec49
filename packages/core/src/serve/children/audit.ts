// The child that audits and compares. That takes minutes, so it holds up no query or page.

import { type AuditEvent, type AuditJob, auditViewSchemas, encodeMessage, parse } from "@elsewise/client";
import pLimit from "p-limit";
import { adaptersFor } from "../../adapters/index.ts";
import { audit, compare } from "../../audit/index.ts";
import { reportHtml, titleOf } from "../../report/index.ts";
import { remoteAdapter } from "./adapters.ts";
import type { AuditCalls, RunRef } from "./calls.ts";
import type { CallContext } from "./channel.ts";
import { serveParent, setup } from "./parent.ts";
import { JobPolicies } from "./policies.ts";
import { simulatorNameOf, simulatorOf } from "./simulators.ts";

const PROGRESS_MS = 100;

/** Each job keeps all of a simulator's workers busy. */
const oneAtATime = pLimit(1);

serveParent<AuditCalls>({
  examine({ run, job }, context) {
    if (oneAtATime.activeCount > 0) context.emit(encodeMessage({ share: 0, title: "waiting for an earlier audit" }));
    return oneAtATime(async () => encodeMessage({ share: 1, title: "done", result: await examine(run, job, context) }));
  },

  async view({ run, name, params }, { signal }) {
    const report = parse(auditViewSchemas.report, params ?? {}, `the view "${name}"`);
    const html = await reportHtml(
      run.folder,
      { ...report, simulator: report.simulator ?? null },
      {
        ...(await adaptersFor(run.folder, setup.modules)),
        simulator: () => simulatorOf(run),
        drawing: (layout) => remoteAdapter(run, layout).draw,
        signal,
      },
    );
    return encodeMessage({ html });
  },
});

async function examine(run: RunRef, job: AuditJob, context: CallContext<Uint8Array>): Promise<AuditEvent["result"]> {
  const { signal } = context;
  signal.throwIfAborted();
  const policies = new JobPolicies(run);
  try {
    const agent = await policies.open(job.agent ?? policies.newest);
    const options = {
      ...(await adaptersFor(run.folder, setup.modules)),
      ...{ agent: agent?.source, seed: job.seed, signal, onProgress: reporter(context) },
      simulator: await simulatorOf(run),
    };
    const simulator = simulatorNameOf(run) ?? null;
    if (job.topic === "audit")
      return { ...(await audit(run.folder, options)), title: titleOf(run.name, agent?.name), simulator };
    const against = await policies.open(
      job.against ?? (await policies.oldestBesides(agent?.source)),
      "the other agent",
    );
    const report = await compare(run.folder, {
      ...options,
      against: against?.source,
      names: [agent?.name, against?.name],
    });
    return { ...report, title: titleOf(run.name, agent?.name, against?.name), simulator };
  } finally {
    await policies.close();
  }
}

function reporter({ emit }: CallContext<Uint8Array>): (share: number, title: string) => void {
  let last = { title: "", time: 0 };
  return (share, title) => {
    if (title === last.title && performance.now() - last.time < PROGRESS_MS) return;
    last = { title, time: performance.now() };
    emit(encodeMessage({ share, title }));
  };
}
