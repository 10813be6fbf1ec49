// What is wrong with a policy, or how two differ, without being asked a question.

import type { AuditRequest, AuditViewReplies, TitledReport } from "@elsewise/client";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { NoSimulator, useSimulator } from "../futures/simulator.tsx";
import { Segments } from "../parts/controls.tsx";
import { Modal } from "../parts/modal.tsx";
import { Notice } from "../parts/notice.tsx";
import { SaveButton } from "../parts/save-button.tsx";
import { useView } from "../remote.ts";
import { amend, route } from "../route.ts";
import type { Run } from "../run.ts";
import { observer } from "../server.ts";
import { FindingCard } from "./finding.tsx";
import { type JobControls, useJob } from "./jobs.ts";
import { isLostFile, policyOf, PolicyPicker } from "./policies.tsx";

const MODES = [
  [undefined, "Audit one policy"],
  ["compare", "Compare two"],
] as const;

export function AuditPage({ run }: { run: Run }): VNode {
  const { mode, agent, against } = route.use();
  const { policies, witness } = run.info;
  const kept = useView(run.name, "policies", {}, { refresh: `${policies} ${witness} ${run.indexed}` }).data ?? [];
  const comparing = mode === "compare";
  const request: AuditRequest = comparing
    ? { topic: "compare", agent: policyOf(agent), against: policyOf(against) }
    : { topic: "audit", agent: policyOf(agent) };
  const choices = comparing ? [agent, against] : [agent];

  const body = (): VNode => {
    if (choices.some(isLostFile))
      return <Notice title="Choose the file again">A link names a file, but cannot bring it along.</Notice>;
    if (
      comparing &&
      against === undefined &&
      !policies.some((version) => version !== (request.agent ?? policies.at(-1)))
    )
      return <Notice title="A comparison needs two policies">Choose an ONNX file to compare against.</Notice>;
    const key = JSON.stringify([run.name, request.topic, choices]);
    return <Examined key={key} id={key} run={run} request={request} />;
  };
  return (
    <div class="page audit">
      <div class="row heading">
        <Segments<string | undefined>
          label="Kind of examination"
          value={comparing ? mode : undefined}
          options={MODES}
          onChange={(chosen) => amend({ mode: chosen })}
        />
        <PolicyPicker side="agent" label="Policy" kept={kept} />
        {comparing && <PolicyPicker side="against" label="Against" kept={kept} />}
      </div>
      {body()}
    </div>
  );
}

function Examined({ id, run, request }: { id: string; run: Run; request: AuditRequest }): VNode {
  const controls = useJob(id, { ...request, run: run.name });
  const { job, start, stop } = controls;
  if (job.result) return <Findings run={run} report={job.result} topic={request.topic} start={start} />;
  if (job.error || job.isStopped) {
    return (
      <Notice tone={job.error && "bad"} title={job.error ? "It could not be examined" : "Stopped"}>
        <p>{job.error?.message}</p>
        <button onClick={start}>Start again</button>
      </Notice>
    );
  }
  return (
    <Notice busy title={request.topic === "audit" ? "Auditing" : "Comparing"}>
      <p>
        {Math.floor(100 * job.share)}% · {job.title}
      </p>
      <progress aria-label="Progress" value={job.share} />
      <p class="hint">It goes on while you look at other views.</p>
      <button onClick={stop}>Stop</button>
    </Notice>
  );
}

interface FindingsProps extends Pick<JobControls, "start"> {
  run: Run;
  report: TitledReport;
  topic: AuditRequest["topic"];
}

function Findings({ run, report, topic, start }: FindingsProps): VNode {
  const { title, simulator, findings, notes } = report;
  const html = async (): Promise<string> =>
    (await observer.view<AuditViewReplies["report"]>(run.name, "report", { title, simulator, findings, notes })).html;
  const lines = findings.map((finding) => `${JSON.stringify(finding)}\n`).join("");
  return (
    <>
      <div class="row heading">
        <h1>{title}</h1>
        <span class="spacer" />
        {run.info.state === "live" && <button onClick={start}>Refresh</button>}
        <SaveButton
          label="JSON"
          title="Save the findings, one a line"
          make={async () => ({ name: `${run.name}-${topic}.jsonl`, content: lines, type: "application/jsonl" })}
        />
        <SaveButton
          label="Save report"
          title="One HTML file, with its pictures, to send to a colleague"
          make={async () => ({ name: `${run.name}-${topic}.html`, content: await html(), type: "text/html" })}
        />
      </div>
      {simulator === null && <WithoutSimulator run={run} start={start} />}
      {findings.length === 0 && <Notice title="Nothing found">The evidence bears out no finding.</Notice>}
      {findings.map((finding, i) => (
        <FindingCard key={i} run={run} finding={finding} rank={i + 1} />
      ))}
      {notes.length > 0 && (
        <section aria-label="Notes">
          <h2>Notes</h2>
          {notes.map((note) => (
            <p key={note} class="muted">
              {note}
            </p>
          ))}
        </section>
      )}
    </>
  );
}

function WithoutSimulator({ run, start }: Pick<FindingsProps, "run" | "start">): VNode {
  const name = useSimulator(run).data?.name;
  const [helping, setHelping] = useState(false);
  return (
    <div class="consequences wrong" role="note" aria-label="No simulator">
      <p>No simulator was used, so no finding has been played out.</p>
      {name ? (
        <button onClick={start}>Examine again in {name}</button>
      ) : (
        <button onClick={() => setHelping(true)}>How to get a simulator</button>
      )}
      {helping && !name && (
        <Modal label="Simulator" onClose={() => setHelping(false)}>
          <NoSimulator run={run} />
        </Modal>
      )}
    </div>
  );
}
