// The moment that a query asks about, and what is known of the agent's outputs there.

import { ElsewiseError, type Query } from "@elsewise/client";
import { flatten, type Frame, frameAt, type Layout } from "@elsewise/gym";
import type { Context } from "../agent/agent.ts";
import { maskIn } from "../library/scores.ts";
import { choicesIn } from "../library/acted.ts";
import { outcomeRowsOf } from "../library/outcomes.ts";
import type { Library } from "../library/library.ts";
import { NEGLIGIBLE } from "../library/odiff.ts";
import { episodeBefore } from "../run/episode.ts";
import type { RunReader } from "../run/reader.ts";
import type { Recent } from "../search/problem.ts";

export interface Moment {
  origin: Frame;
  /** The recorded outcomes. */
  recorded?: Float64Array;
  context: Context;
  /** The last observations before it, for an agent with memory. */
  recent(): Promise<Recent>;
  /** The same for any step. */
  framesBefore(step: number): Promise<Frame[]>;
  /** The policy version that gave them. */
  policy?: number;
  /** For a step: the version that took it, and the action that it chose. */
  acted?: { policy: number; choices: Float32Array };
}

/** How far back an answer may change an episode: so many steps, and fewer of large observations. */
const RECENT = { steps: 256, values: 2 ** 20 };

/** A user's observation as a frame. `what` names it in errors. */
export function frameOf(layout: Layout, observation: unknown, what = "the observation"): Frame {
  try {
    return finite(flatten(layout, observation, undefined, what), what);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    throw new ElsewiseError("bad_input", error.message);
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
  const most = Math.min(RECENT.steps, Math.ceil(RECENT.values / layout.size));
  let own: Promise<Frame[]> | undefined;
  const framesBefore = (at: number): Promise<Frame[]> => {
    const read = async (): Promise<Frame[]> => episodeBefore(await reader(), at, most);
    return at === step ? (own ??= read()) : read();
  };
  const recent = async (): Promise<Recent> => {
    const last = step === undefined ? [] : await framesBefore(step);
    return { step, frames: last, whole: last.length < most };
  };
  const inLibrary = (row: number): Moment => ({
    origin: library.frame(row),
    recent,
    framesBefore,
    recorded: library.y(row),
    context: { episode, step, mask: library.mask(row) },
    policy: cases.policies?.[row],
  });
  if (step === undefined) {
    const origin = frameOf(layout, observation);
    const [{ row, distance }] = library.nearest(origin, 1);
    if (distance >= NEGLIGIBLE) return { origin, recent, framesBefore, context: { episode } };
    return { ...inLibrary(row), origin, ...(cases.remembers && { recorded: library.withoutPolicy(library.y(row)) }) };
  }
  const row = library.rowOf(step);
  if (row !== undefined && cases.acted) {
    const { policies, choices } = cases.acted;
    const width = choices.length / library.count;
    return {
      ...inLibrary(row),
      acted: { policy: policies[row], choices: choices.subarray(row * width, (row + 1) * width) },
    };
  }

  const opened = await reader();
  const stored = await opened.step(step);
  const { observations, outputs, custom, policies } = stored;
  const acted = { policy: policies[0], choices: choicesIn(opened.spec, stored) };
  if (row !== undefined) return { ...inLibrary(row), acted };
  const origin = finite(frameAt(layout, observations, 0), `step ${step}`);
  // The model's predictions are no match for the outputs of a policy that it has not learned.
  const comparable = cases.policies?.includes(acted.policy) ?? false;
  return {
    origin,
    recent,
    framesBefore,
    acted,
    context: { episode, step, mask: maskIn(outputs) },
    recorded: outcomeRowsOf(schema, comparable ? outputs : {}, custom, 1),
    ...(comparable && { policy: policies[0] }),
  };
}

/** The moment without what another policy than this one recorded there. */
export function seenBy(policy: number | null, moment: Moment, library: Library): Moment {
  if (!moment.recorded || (moment.policy ?? policy) === policy) return moment;
  return { ...moment, recorded: library.withoutPolicy(moment.recorded), policy: undefined };
}

function finite(frame: Frame, what: string): Frame {
  const at = frame.findIndex((value) => !Number.isFinite(value));
  if (at >= 0)
    throw new ElsewiseError("bad_input", `${what} holds ${frame[at]} at position ${at}, so it cannot be explained`);
  return frame;
}
