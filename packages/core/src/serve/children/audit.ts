// The child that audits, compares and runs checks. That takes minutes, so it holds up no query or page.

import {
  type AuditJob,
  type AuditViewReplies,
  auditViewSchemas,
  encodeMessage,
  parse,
  type TitledReport,
} from "@elsewise/client";
import pLimit from "p-limit";
import { adaptersFor } from "../../adapters/index.ts";
import { audit, type AuditOptions, checkFileName, checkOf, checkText, compare } from "../../audit/index.ts";
import { reportHtml, sceneAt, titleOf } from "../../report/index.ts";
import { remoteAdapter } from "./adapters.ts";
import type { AuditCalls, RunRef } from "./calls.ts";
import type { CallContext } from "./channel.ts";
import { checkPolicy } from "./checks.ts";
import { serveParent, setup } from "./parent.ts";
import { JobPolicies } from "./policies.ts";
import { simulatorNameOf, simulatorOf } from "./simulators.ts";

const PROGRESS_MS = 100;

/** Each job keeps all of a simulator's workers busy. */
const oneAtATime = pLimit(1);

const VIEWS = { report: reportView, scene: sceneView, check: checkView };

serveParent<AuditCalls>({
  examine({ run, job }, context) {
    if (oneAtATime.activeCount > 0) context.emit(encodeMessage({ share: 0, title: "waiting for an earlier audit" }));
    return oneAtATime(async () => {
      context.signal.throwIfAborted();
      const [policies, following] = [new JobPolicies(run), { signal: context.signal, onProgress: reporter(context) }];
      const working =
        job.topic === "check" ? checkPolicy(run, job, policies, following) : examine(run, job, policies, following);
      return encodeMessage({ share: 1, title: "done", result: await working.finally(() => policies.close()) });
    });
  },

  async view({ run, name, params = {} }, { signal }) {
    return encodeMessage(await VIEWS[name as keyof AuditViewReplies](run, params, signal));
  },
});

async function examine(
  run: RunRef,
  job: Exclude<AuditJob, { topic: "check" }>,
  policies: JobPolicies,
  following: Pick<AuditOptions, "signal" | "onProgress">,
): Promise<TitledReport> {
  const agent = await policies.open(job.agent ?? policies.newest);
  const options = {
    ...(await adaptersFor(run.folder, setup.modules)),
    ...following,
    agent: agent?.source,
    seed: job.seed,
    simulator: await simulatorOf(run),
  };
  const simulator = simulatorNameOf(run) ?? null;
  if (job.topic === "audit")
    return { ...(await audit(run.folder, options)), title: titleOf(run.name, agent?.name), simulator };
  const against = await policies.open(job.against ?? (await policies.oldestBesides(agent?.source)), "the other agent");
  const report = await compare(run.folder, {
    ...options,
    against: against?.source,
    names: [agent?.name, against?.name],
  });
  return { ...report, title: titleOf(run.name, agent?.name, against?.name), simulator };
}

async function reportView(run: RunRef, params: unknown, signal: AbortSignal): Promise<AuditViewReplies["report"]> {
  const report = parse(auditViewSchemas.report, params, 'the view "report"');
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
  return { html };
}

async function sceneView(run: RunRef, params: unknown, signal: AbortSignal): Promise<AuditViewReplies["scene"]> {
  const { step } = parse(auditViewSchemas.scene, params, 'the view "scene"');
  return { address: (await sceneAt(step, { simulator: () => simulatorOf(run), signal })) ?? null };
}

async function checkView(run: RunRef, params: unknown): Promise<AuditViewReplies["check"]> {
  const { finding, keep } = parse(auditViewSchemas.check, params, 'the view "check"');
  const check = await checkOf(run.folder, finding, { ...(await adaptersFor(run.folder, setup.modules)), keep });
  return { name: checkFileName(check), text: checkText(check) };
}

function reporter({ emit }: CallContext<Uint8Array>): (share: number, title: string) => void {
  let last = { title: "", time: 0 };
  return (share, title) => {
    if (title === last.title && performance.now() - last.time < PROGRESS_MS) return;
    last = { title, time: performance.now() };
    emit(encodeMessage({ share, title }));
  };
}
