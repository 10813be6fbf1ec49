// A `packages/gym` environment as a simulator. It goes back by seed and replay.

import { setImmediate as turn } from "node:timers/promises";
import { ElsewiseError } from "@elsewise/client";
import { columnsOf, type Env, flatten, type Frame, layoutOf, nest, type Observation, type Reset } from "@elsewise/gym";
import { bounded, type Choices, choicesOf, rowsOf } from "./actions.ts";
import type { Copy, Job, Played, SimulatorSource } from "./copy.ts";
import type { Episode, Start } from "./episodes.ts";
import { STEP_TIMEOUT_MS, timeoutMs } from "./timeouts.ts";

/** Any action type will do, because actions are built from the environment's own space. */
export type AnyEnv = Env<Observation, never>;

export function inProcess(name: string, create: () => AnyEnv | Promise<AnyEnv>): SimulatorSource {
  return { name, open: async () => copyOf(name, await create()) };
}

function copyOf(name: string, env: AnyEnv): Copy {
  const [layout, actionLayout] = [layoutOf(env.observationSpace), layoutOf(env.actionSpace)];
  const choices = choicesOf(env.actionSpace);
  const limit = timeoutMs(STEP_TIMEOUT_MS);

  /** A game in another process may never answer. */
  const call = async <T>(work: () => T | Promise<T>): Promise<T> => {
    let timer: NodeJS.Timeout | undefined;
    try {
      const result = work();
      if (!(result instanceof Promise)) return result;
      const late = new Promise<never>((_, reject) => {
        timer = setTimeout(() => reject(new Error(`it hangs: no step in ${limit / 1000} s`)), limit);
      });
      return await Promise.race([result, late]);
    } catch (cause) {
      copy.isGone = true;
      throw new ElsewiseError("unavailable", `the simulator ${name} failed: ${(cause as Error).message}`, { cause });
    } finally {
      clearTimeout(timer);
    }
  };
  const step = (action: Frame): Promise<Awaited<ReturnType<AnyEnv["step"]>>> =>
    call(() => env.step(nest(actionLayout, action) as never));

  const play = async (episode: Episode & { start: Start }, job: Job): Promise<Played> => {
    const { seed } = episode.start;
    if (seed === undefined) {
      const why = `${name} needs its seed, and it was recorded in Gymnasium: name the Gymnasium id as the simulator`;
      throw new ElsewiseError("bad_input", `episode ${episode.number} cannot be played again: ${why}`);
    }
    let now: Reset<Observation> = await call(() => env.reset({ seed }));
    for (const action of rowsOf(episode.actions, choices.size).slice(0, job.time)) now = await step(action);
    const given = rowsOf(job.actions, choices.size);
    const [actions, preferred, rewards, masks]: number[][] = [[], [], [], []];
    const frames: Frame[] = [];
    let [terminated, truncated, total] = [false, false, 0];
    for (;;) {
      const isLast = terminated || truncated || rewards.length === job.steps || total >= (job.enough ?? Infinity);
      const isKept = job.observe === "all" || (isLast && job.observe === "last");
      const frame = isKept || job.agent ? [flatten(layout, now.observation)] : [];
      const mask = episode.masked ? maskOf(name, now) : undefined;
      if (isKept) frames.push(...frame);
      if (isKept) masks.push(...(mask ?? []));
      if (isLast) break;
      let action = given[rewards.length];
      if (typeof job.agent === "function") {
        const own = await job.agent(columnsOf(layout, frame), 1, mask);
        preferred.push(...own);
        if (!action || Number.isNaN(action[0]) || !isLegal(action, choices, mask)) action = own;
        else if (job.offsets)
          action = bounded(
            own.map((value, i) => value + action[i]),
            choices,
          );
      }
      const next = await step(action);
      [now, terminated, truncated] = [next, next.terminated, next.truncated];
      actions.push(...action);
      rewards.push(next.reward);
      total += next.reward;
    }
    return {
      actions: Float64Array.from(actions),
      preferred: Float64Array.from(preferred),
      rewards: Float64Array.from(rewards),
      ...{ terminated, truncated, observations: columnsOf(layout, frames), images: [] },
      masks: episode.masked ? Uint8Array.from(masks) : undefined,
    };
  };

  const copy: Copy = {
    shapes: layout.leaves.map(({ shape }) => shape),
    ...{ actionSpace: env.actionSpace, canSetState: false, canDraw: false, restore: "replay", isGone: false },
    async play(episode, jobs, signal) {
      const played: Played[] = [];
      for (const job of jobs) {
        // Promises alone would starve the sockets and timers of this process.
        await turn(undefined, { signal });
        played.push(await play(episode, job));
      }
      return played;
    },
    close: async () => env.close?.(),
  };
  return copy;
}

function maskOf(name: string, { info }: Reset<Observation>): Uint8Array {
  if (info?.action_mask) return Uint8Array.from(info.action_mask as ArrayLike<number>, (legal) => (legal ? 1 : 0));
  throw new ElsewiseError("bad_input", `the run has masks, but the simulator ${name} has no info.action_mask`);
}

function isLegal(action: Frame, choices: Choices, mask?: Uint8Array): boolean {
  if (!mask || !choices.factors) return true;
  let first = 0;
  return choices.factors.every((size, i) => {
    first += size;
    return mask[first - size + action[i] - choices.starts[i]] !== 0;
  });
}
