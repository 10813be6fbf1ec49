// Small players for the tests.

import { onTestFinished } from "vitest";
import { ASSAULT, Sc2Env, type Sc2Options, type StandInOptions, startStandIn } from "../src/index.ts";

export const POST = [6, 6, 6];
export const NEAREST = [5, 5, 5];

/** The stand-in's Assault with no step limit. Only the first launch has the faults. */
export async function openAssault(standIn: StandInOptions = {}, options: Partial<Sc2Options> = {}) {
  const log = { launches: 0, warnings: [] as string[] };
  const env = await Sc2Env.open({
    ...ASSAULT,
    maxSteps: undefined,
    game: () => startStandIn(log.launches++ === 0 ? standIn : { onMessage: standIn.onMessage }),
    warn: (line) => log.warnings.push(line),
    ...options,
  });
  onTestFinished(() => env.close());
  return { env, log };
}

/** Frees the reinforcements, and then attacks whatever is nearest. */
export function tactics(screen: Uint16Array) {
  const types = screen.subarray(4096, 8192);
  return Array(3).fill(types.includes(27) ? 8 : types.includes(21) ? 7 : 5);
}

export async function playEpisode(env: Sc2Env, seed?: number, policy = tactics) {
  const first = await env.reset({ seed });
  const frames = [first.observation as Uint16Array];
  const rewards: number[] = [];
  for (;;) {
    const last = await env.step(policy(frames.at(-1)!));
    frames.push(last.observation as Uint16Array);
    rewards.push(last.reward);
    if (last.terminated || last.truncated) return { frames, rewards, first, last };
  }
}

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** Much quicker than a deep comparison. */
export const hex = (frame: unknown) => Buffer.from((frame as Uint16Array).buffer).toString("hex");
