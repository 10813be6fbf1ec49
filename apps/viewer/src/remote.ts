// Data from the server as component state.

import type { ElsewiseError, ViewName, ViewParams, ViewReplies } from "@elsewise/client";
import { useEffect, useRef, useState } from "preact/hooks";
import { view } from "./server.ts";

export interface Remote<T> {
  data?: T;
  error?: ElsewiseError;
  /** The request has changed, and `data` or `error` are still those of the one before. */
  stale: boolean;
  reload(): void;
}

interface Options {
  /** When this changes, the same request is made again, though never twice at once or more than once a second. */
  refresh?: unknown;
  /** A request that follows close on another waits this long for it to stop changing. */
  delayMs?: number;
}

const PAUSE_MS = 1000;

/** Loads again whenever `request` changes, and cancels the load before. Passing faults are retried. */
export function useRemote<T>(
  request: unknown,
  load: (signal: AbortSignal) => Promise<T>,
  { refresh, delayMs = 0 }: Options = {},
): Remote<T> {
  const key = JSON.stringify(request);
  const [state, setState] = useState<{ key?: string; data?: T; error?: ElsewiseError }>({});
  const [round, setRound] = useState(0);
  const wanted = useRef(refresh);
  wanted.current = refresh;
  const changed = useRef(-Infinity);

  useEffect(() => {
    if (key === undefined) return;
    const controller = new AbortController();
    const { signal } = controller;
    const hurried = performance.now() - changed.current < 2 * delayMs;
    changed.current = performance.now();
    let timer = setTimeout(attempt, hurried ? delayMs : 0);
    async function attempt(): Promise<void> {
      const loaded = wanted.current;
      const result: { data?: T; error?: ElsewiseError } = await load(signal).then(
        (data) => ({ data }),
        (error) => ({ error }),
      );
      if (signal.aborted) return;
      const code = result.error?.code;
      // What is on show outlives a lost connection.
      setState((old) => (code === "unavailable" && old.key === key && old.data ? old : { key, ...result }));
      const watch = (): void => {
        if (code === "unavailable" || code === "not_ready" || loaded !== wanted.current) void attempt();
        else timer = setTimeout(watch, PAUSE_MS / 4);
      };
      timer = setTimeout(watch, PAUSE_MS);
    }
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [key, round]);
  return { data: state.data, error: state.error, stale: state.key !== key, reload: () => setRound((n) => n + 1) };
}

/** Without `params`, nothing is asked. */
export function useView<N extends ViewName>(
  run: string,
  name: N,
  params: ViewParams<N> | undefined,
  options?: Options,
): Remote<ViewReplies[N]> {
  return useRemote(
    params && [run, name, params],
    (signal) => view(run, name, params as ViewParams<N>, signal),
    options,
  );
}
