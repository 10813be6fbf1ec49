// The adapter's pictures of frames, which the server draws.

import type { ElsewiseError } from "@elsewise/client";
import type { Frame, Picture } from "@elsewise/gym";
import { useLayoutEffect, useMemo, useReducer } from "preact/hooks";
import type { Run } from "./run.ts";
import { view } from "./server.ts";

const RETRY_MS = 1000;

export interface Pictured<T> {
  /** What the pictures were asked for. Until the newest arrive, it is an earlier request. */
  request: T;
  /** One for each of its frames, or none. */
  pictures: (Picture | null)[];
  error?: ElsewiseError;
}

/** One request at a time, always for the newest frames, so that a fast drag skips what it passed. */
export function usePictures<T extends { frames: Frame[] }>(run: Run, request: T): Pictured<T> | undefined {
  const drawnByClient = run.info.adapter?.includes("draw") ?? false;
  const isDrawn = run.drawn || drawnByClient;
  const [, redraw] = useReducer((n: number) => n + 1, 0);
  const state = useMemo((): { busy?: boolean; asked?: T; shown?: Pictured<T> } => ({}), [drawnByClient]);

  useLayoutEffect(() => {
    if (!isDrawn || state.busy || state.asked === request) return;
    Object.assign(state, { busy: true, asked: request });
    view(run.name, "draw", { frames: request.frames })
      .then(
        (pictures) => void (state.shown = { request, pictures }),
        async (error: ElsewiseError) => {
          state.shown = { request, pictures: [], error };
          if (error.code !== "unavailable") return;
          redraw(0);
          await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
          state.asked = undefined;
        },
      )
      .finally(() => {
        state.busy = false;
        redraw(0);
      });
  });

  const plain = useMemo(() => ({ request, pictures: [] }), [request]);
  return isDrawn ? state.shown : plain;
}
