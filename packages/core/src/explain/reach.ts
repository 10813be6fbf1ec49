// How far back an agent's memory matters: the fewest earlier steps that it needs to judge the present as it does.

import type { Provenance } from "@elsewise/client";
import { NO_EDIT } from "../library/edit.ts";
import { widthOf } from "../library/outcomes.ts";
import type { Problem } from "../search/problem.ts";

/** An outcome is as it was if it is within this share of its natural size. */
const TOLERATED = 0.1;

/** The agent is started afresh ever further back. Nothing, for an agent without memory. */
export async function reachOf({ agent, recent, before, goals, scales }: Problem): Promise<Provenance["reach"]> {
  if (!agent || recent?.step === undefined) return undefined;
  const { frames, whole } = recent;
  const columns = goals.conditions
    .filter(({ outcome }) => !outcome.custom)
    .flatMap(({ outcome }) => Array.from({ length: widthOf(outcome) }, (_, i) => outcome.column + i));
  const suffice = async (lengths: number[]): Promise<boolean[]> => {
    const y = await agent(
      lengths.map((length) => ({ ...NO_EDIT, past: { back: 0, frames: () => frames.slice(frames.length - length) } })),
    );
    const strays = (row: number, j: number): boolean =>
      Math.abs(y[row * before.length + j] - before[j]) > TOLERATED * scales[j];
    return lengths.map((_, row) => !columns.some((j) => strays(row, j)));
  };

  const lengths: number[] = [];
  for (let length = 0; length < frames.length; length = 2 * length || 1) lengths.push(length);
  lengths.push(frames.length);
  const short = (await suffice(lengths)).lastIndexOf(false);
  if (short < 0) return { steps: 0 };
  if (short === lengths.length - 1) return { steps: frames.length, ...(!whole && { or_more: true }) };
  let [low, high] = [lengths[short], lengths[short + 1]];
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    if ((await suffice([middle]))[0]) high = middle;
    else low = middle;
  }
  return { steps: high };
}
