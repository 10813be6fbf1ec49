// What stands in for content that is empty, on its way, not ready or broken.

import type { ElsewiseError, TrainingProgress } from "@elsewise/client";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Remote } from "../remote.ts";
import { route } from "../route.ts";
import { lastingProblem, observer } from "../server.ts";

interface NoticeProps {
  title: string;
  tone?: "bad";
  busy?: boolean;
  children?: ComponentChildren;
}

export function Notice({ title, tone, busy, children }: NoticeProps): VNode {
  return (
    <div class={`notice ${tone ?? ""} ${busy ? "busy" : ""}`} role={tone ? "alert" : "status"}>
      {busy && <span class="spinner" />}
      <h2>{title}</h2>
      {children && <div>{children}</div>}
    </div>
  );
}

export function Loaded<T>({
  remote,
  doing,
  children,
}: {
  remote: Remote<T>;
  doing: string;
  children(data: T): VNode;
}): VNode {
  if (remote.error && (!remote.stale || remote.error.code === "not_ready")) return <Problem error={remote.error} />;
  return remote.data === undefined ? <Notice busy title={doing} /> : children(remote.data);
}

export function Problem({ error }: { error: ElsewiseError }): VNode {
  if (error.code === "not_ready") return <NotReady />;
  if (error.code === "unavailable")
    return (
      <Notice busy title="Trying again">
        {error.message}
      </Notice>
    );
  return <Notice tone="bad" title={error.message.charAt(0).toUpperCase() + error.message.slice(1)} />;
}

export function NoOutcomes(): VNode {
  return <Notice title="Nothing to explain">The run holds no outputs of the agent and no outcomes of your own.</Notice>;
}

function NotReady(): VNode {
  const { run = "" } = route.get();
  const progress = useTraining(run);
  const problem = lastingProblem(run);
  if (problem) return <Notice title="This run has no model">{problem}</Notice>;
  return (
    <Notice busy title="The model is learning this run">
      <p>This appears as soon as its first version is ready.</p>
      {progress && <progress aria-label="Training" value={progress.updates} max={progress.planned} />}
    </Notice>
  );
}

/** The trainer's latest report since the component appeared. */
export function useTraining(run: string): TrainingProgress | undefined {
  const [progress, setProgress] = useState<TrainingProgress>();
  useEffect(() => observer.subscribe({ topic: "training", run }, (report) => setProgress(report)).close, [run]);
  return progress;
}
