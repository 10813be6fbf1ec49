// The page's audits and comparisons. They outlive the view, so that opening a step loses neither progress nor findings.

import type { AuditEvent, AuditRequest, ElsewiseError, Subscription } from "@elsewise/client";
import { useLayoutEffect } from "preact/hooks";
import { cell } from "../cell.ts";
import { observer } from "../server.ts";

export interface Job extends AuditEvent {
  error?: ElsewiseError;
  isStopped?: boolean;
}

export interface JobControls {
  job: Job;
  start(): void;
  stop(): void;
}

const STARTING: Job = { share: 0, title: "starting" };

const jobs = cell<Record<string, Job | undefined>>({});
/** The server does one at a time, so a new one takes the place of the last. */
let running: { key: string; subscription: Subscription } | undefined;

/** Starts the job, unless this page has done so before. `key` stands for the run and the request. */
export function useJob(key: string, request: AuditRequest & { run: string }): JobControls {
  const all = jobs.use();
  useLayoutEffect(() => void (jobs.get()[key] ?? start(key, request)), [key]);
  return {
    job: all[key] ?? STARTING,
    start: () => start(key, request),
    stop: () => end({ ...STARTING, isStopped: true }),
  };
}

function start(key: string, request: AuditRequest & { run: string }): void {
  end(undefined);
  put(key, STARTING);
  const subscription = observer.subscribe(
    request,
    (event) => (event.result ? end(event) : put(key, event)),
    (error) => end({ ...STARTING, error }),
  );
  running = { key, subscription };
}

function end(job: Job | undefined): void {
  if (!running) return;
  running.subscription.close();
  put(running.key, job);
  running = undefined;
}

function put(key: string, job: Job | undefined): void {
  jobs.set({ ...jobs.get(), [key]: job });
}
