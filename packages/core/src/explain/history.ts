// The changed past of an answer about an agent with memory, as the user gets it.

import type { Counterfactual } from "@elsewise/client";
import { type Frame, nest } from "@elsewise/gym";
import { counted } from "../english/grammar.ts";
import { distanceOf, type Edit, editBetween } from "../library/edit.ts";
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
  /** Summed over the earlier frames. */
  measures: Pick<Counterfactual["measures"], "odiff" | "changed">;
}

/** Nothing, if only the present has changed. */
export async function changedPastOf(
  { layout, library, digest, folder }: LoadedSnapshot,
  { recent }: Problem,
  { past }: Edit,
): Promise<ChangedPast | undefined> {
  if (!recent || !past?.back) return undefined;
  const frames = await past.frames();
  const actual = recent.frames.slice(-past.back);
  const [original, counterfactual] = [actual[0], frames[0]];
  const measures = { odiff: 0, changed: 0 };
  frames.forEach((frame, i) => {
    const edit = editBetween(actual[i], frame);
    measures.odiff += distanceOf(library.metric, actual[i], edit);
    measures.changed += edit.at.length;
  });
  const changes = changesBetween(layout, original, counterfactual, library.cases.kinds, digest.rules);
  const earlier = { steps: past.back, actual: nest(layout, original), changes: await withThingNames(folder, changes) };
  const history = frames.map((frame) => nest(layout, frame));
  return { keys: { history, earlier }, original, counterfactual, measures };
}

/** It tells of the present if that has changed too, and else of the first frame that has. */
export function sentenceWithPast(present: SentenceInput, { keys, original, counterfactual }: ChangedPast): string {
  const { steps, changes } = keys.earlier;
  const when = `${counted(steps, "step")} earlier`;
  if (present.changes.length > 0) return `${sentence(present)} The difference begins ${when}.`;
  return sentence({ ...present, original, counterfactual, changes, when });
}

/** An answer that is another recorded moment. The way to it takes no action, and so no simulator. */
export function toldMoment(step: number): Required<Pick<Counterfactual, "path">> & { text: string } {
  return { path: { from: step, actions: [] }, text: `That is what it saw at step ${step}.` };
}
