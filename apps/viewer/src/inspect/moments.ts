// The steps around the playhead, fetched a window at a time so that scrubbing and playback rarely wait.

import type { ElsewiseError, Moments, OutcomeValues } from "@elsewise/client";
import { type Frame, frameAt } from "@elsewise/gym";
import { useEffect, useMemo, useReducer } from "preact/hooks";
import type { Run } from "../run.ts";
import { view } from "../server.ts";

export interface Moment extends Pick<Moments, "episode" | "neighbours"> {
  step: number;
  time: number;
  policy: number;
  /** The policy that gave the outcomes, if the step was stored without any. */
  derivedBy: number | null;
  reward: number;
  action: number[];
  outcomes: OutcomeValues;
  caption: string | null;
  frame: Frame;
  /** The step that lies that many further on in the episode, or the furthest that is at hand. */
  away(steps: number): number;
}

const KEPT_WINDOWS = 32;

/** Until the step arrives, this gives the last one that did. */
export function useMoment(run: Run, step: number): { moment?: Moment; error?: ElsewiseError } {
  const [, redraw] = useReducer((n: number) => n + 1, 0);
  const state = useMemo(
    () => ({
      windows: [] as Moments[],
      busy: false,
      shown: undefined as [Moments, number] | undefined,
      asked: "",
      error: undefined as ElsewiseError | undefined,
    }),
    [],
  );
  const holder = state.windows.find(({ steps }) => steps.includes(step));
  if (holder) state.shown = [holder, holder.steps.indexOf(step)];

  // One request at a time, always for where the playhead is by then: a fast drag skips what it passed.
  useEffect(() => {
    const request = `${step} ${holder?.episode.ending === "open" ? run.indexed : ""}`;
    if (state.busy || request === state.asked || (holder && isAmple(holder, step))) return;
    Object.assign(state, { busy: true, asked: request });
    view(run.name, "moments", { step })
      .then(
        (window) => {
          Object.assign(state, { windows: [window, ...state.windows.slice(0, KEPT_WINDOWS)], error: undefined });
          // The playhead may have moved on, but this is nearer to it than what is on show.
          state.shown = [window, window.steps.indexOf(step)];
        },
        async (error: ElsewiseError) => {
          state.error = error;
          redraw(0);
          if (error.code === "bad_input" && step >= run.info.steps) return;
          await new Promise((resolve) => setTimeout(resolve, 1000));
          state.asked = "";
        },
      )
      .finally(() => {
        state.busy = false;
        redraw(0);
      });
  });

  const [window, row] = state.shown ?? [];
  const moment = useMemo((): Moment | undefined => {
    if (!window || row === undefined) return undefined;
    const { episode, neighbours, steps } = window;
    return {
      episode,
      neighbours,
      step: steps[row],
      time: window.times[row],
      policy: window.policies[row],
      derivedBy: window.derived_by[row],
      reward: window.rewards[row],
      action: window.actions[row],
      outcomes: window.outcomes[row],
      caption: window.captions[row],
      frame: frameAt(run.layout, window.observations, row),
      away: (distance) => steps[Math.max(0, Math.min(steps.length - 1, row + distance))],
    };
  }, [window, row]);
  return { moment, error: holder ? undefined : state.error };
}

/** Whether a window leaves room on both sides of the step. */
function isAmple({ steps, episode }: Moments, step: number): boolean {
  const place = steps.indexOf(step) / steps.length;
  const complete = episode.ending !== "open";
  return (place > 0.2 || steps[0] === episode.first) && (place < 0.6 || (complete && steps.at(-1) === episode.last));
}
