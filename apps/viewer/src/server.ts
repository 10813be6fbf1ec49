// The page's one connection, and the list of runs that it keeps fresh.

import { type ConnectionState, Observer, type RunInfo } from "@elsewise/client";
import type { ViewName, ViewParams, ViewReplies } from "@elsewise/client";
import { cell } from "./cell.ts";
import { noteAccepted, noteRefused } from "./token.ts";

export const connection = cell<{ state: ConnectionState; problem?: string }>({ state: "connecting" });
export const runs = cell<RunInfo[] | undefined>(undefined);
export let observer: Observer;

/** Returns a function that disconnects. */
export function connectWith(token: string): () => void {
  connection.set({ state: "connecting" });
  observer = new Observer({
    url: location.origin + location.pathname,
    token,
    onState(state, error) {
      if (error?.code === "cancelled") return;
      connection.set({ state, problem: error?.message });
      if (state === "open") noteAccepted(token);
      if (state === "closed") noteRefused(token);
    },
  });
  observer.subscribe({ topic: "runs" }, runs.set, () => runs.set(undefined));
  const opened = observer;
  return () => {
    opened.close();
    runs.set(undefined);
  };
}

/** What stopped the run's training, if no new steps will come to mend it. */
export function lastingProblem(run: string): string | undefined {
  const info = runs.get()?.find(({ name }) => name === run);
  return info?.state === "live" ? undefined : (info?.problem ?? undefined);
}

export function view<N extends ViewName>(
  run: string,
  name: N,
  params: ViewParams<N>,
  signal?: AbortSignal,
): Promise<ViewReplies[N]> {
  return observer.view(run, name, params, { signal });
}
