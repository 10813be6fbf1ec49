// The moment that a query asks about, and what is known of the agent's outputs there.

import { ElsewiseError, type Query } from "@elsewise/client";
import { flatten, type Frame, frameAt, type Layout } from "@elsewise/gym";
import type { Context } from "../agent/agent.ts";
import { maskIn } from "../library/scores.ts";
import { outcomeRowsOf } from "../library/outcomes.ts";
import type { Library } from "../library/library.ts";
import { NEGLIGIBLE } from "../library/odiff.ts";
import { episodeBefore } from "../run/episode.ts";
import type { RunReader } from "../run/reader.ts";

export interface Moment {
  origin: Frame;
  /** The recorded outcomes, with NaN for any that another policy than the library's gave. */
  recorded?: Float64Array;
  context: Context;
  /** The policy version that gave them. */
  policy?: number;
}

/** A user's observation as a frame. `what` names it in errors. */
export function frameOf(layout: Layout, observation: unknown, what = "the observation"): Frame {
  try {
    return finite(flatten(layout, observation), what);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    throw new ElsewiseError("bad_input", error.message.replace("the observation", what));
  }
}

export async function momentOf(
  { step, observation }: Pick<Query, "step" | "observation">,
  library: Library,
  reader: () => Promise<RunReader>,
): Promise<Moment> {
  const { layout, schema, cases } = library;
  let frames: Promise<Frame[]> | undefined;
  const episode = async (): Promise<Frame[]> =>
    step === undefined ? [] : (frames ??= reader().then((opened) => episodeBefore(opened, step)));
  const inLibrary = (row: number): Moment => ({
    origin: library.frame(row),
    recorded: library.y(row),
    context: { episode, mask: library.mask(row) },
    policy: cases.policies?.[row],
  });
  if (step === undefined) {
    const origin = frameOf(layout, observation);
    const [{ row, distance }] = library.nearest(origin, 1);
    return distance < NEGLIGIBLE ? { ...inLibrary(row), origin } : { origin, context: { episode } };
  }
  const row = library.rowOf(step);
  if (row !== undefined) return inLibrary(row);

  const { observations, outputs, custom, policies } = await (await reader()).step(step);
  const origin = finite(frameAt(layout, observations, 0), `step ${step}`);
  const comparable =
    cases.policies !== undefined &&
    policies[0] >= cases.policies[0] &&
    policies[0] <= cases.policies[library.count - 1];
  return {
    origin,
    context: { episode, mask: maskIn(outputs) },
    recorded: outcomeRowsOf(schema, comparable ? outputs : {}, custom, 1),
    ...(comparable && { policy: policies[0] }),
  };
}

function finite(frame: Frame, what: string): Frame {
  const at = frame.findIndex((value) => !Number.isFinite(value));
  if (at >= 0)
    throw new ElsewiseError("bad_input", `${what} holds ${frame[at]} at position ${at}, so it cannot be explained`);
  return frame;
}
