// The changed past of an answer about an agent with memory, as the user gets it.

import type { Counterfactual } from "@elsewise/client";
import { type Frame, nest } from "@elsewise/gym";
import { counted } from "../english/grammar.ts";
import type { Edit } from "../library/edit.ts";
import type { Problem } from "../search/problem.ts";
import { changesBetween } from "../words/changes.ts";
import { sentence, type SentenceInput } from "../words/sentence.ts";
import type { LoadedSnapshot } from "./loaded.ts";
import { withThingNames } from "./things.ts";

export interface ChangedPast {
  keys: Required<Pick<Counterfactual, "history" | "earlier">>;
  /** The first frame that changed. */
  original: Frame;
  counterfactual: Frame;
}

/** Nothing, if only the present has changed. */
export async function changedPastOf(
  { layout, library, digest, folder }: LoadedSnapshot,
  { recent }: Problem,
  { past }: Edit,
): Promise<ChangedPast | undefined> {
  if (!recent || !past?.back) return undefined;
  const frames = await past.frames();
  const [original, counterfactual] = [recent.frames[recent.frames.length - past.back], frames[0]];
  const changes = changesBetween(layout, original, counterfactual, library.cases.kinds, digest.rules);
  const earlier = { steps: past.back, actual: nest(layout, original), changes: await withThingNames(folder, changes) };
  return { keys: { history: frames.map((frame) => nest(layout, frame)), earlier }, original, counterfactual };
}

/** It tells of the present if that has changed too, and else of the first frame that has. */
export function sentenceWithPast(present: SentenceInput, { keys, original, counterfactual }: ChangedPast): string {
  const { steps, changes } = keys.earlier;
  const when = `${counted(steps, "step")} earlier`;
  if (present.changes.length > 0) return `${sentence(present)} The difference begins ${when}.`;
  return sentence({ ...present, original, counterfactual, changes, when });
}
