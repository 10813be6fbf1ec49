// What a search found, as the user gets it: in their own units, with its sentence and its measures.

import type { Change, Counterfactual, Goal, Query } from "@elsewise/client";
import { nest } from "@elsewise/gym";
import { Canvas, distanceOf } from "../library/edit.ts";
import { neededPart } from "../search/needed.ts";
import type { Problem } from "../search/problem.ts";
import type { Result } from "../search/raw.ts";
import { changesBetween, isReason, withLeaders } from "../words/changes.ts";
import { sentence } from "../words/sentence.ts";
import { changedPastOf, sentenceWithPast, toldMoment } from "./history.ts";
import type { LoadedSnapshot } from "./loaded.ts";
import { toldPath } from "./simulation.ts";
import { withThingNames } from "./things.ts";

/** `visited` gets the answer's point in the latent space. */
export async function describe(
  loaded: LoadedSnapshot,
  problem: Problem,
  { style, goals }: Pick<Query, "style"> & { goals: Goal[] },
  { edit, y, sources, evidence, proposer, real, z }: Result,
  visited?: Float32Array[],
): Promise<Counterfactual> {
  const { layout, outcomes, typical, library } = loaded;
  const { origin } = problem;
  const { kinds } = library.cases;
  const { rules } = loaded.digest;
  const frame = new Canvas(origin).show(edit);
  const needed = await neededPart(problem, edit, evidence !== "agent");
  const enough = new Canvas(origin).show(needed);
  const incidental = needed === edit ? [] : changesBetween(layout, enough, frame, kinds, rules);
  const tested: Change[] = [
    ...changesBetween(layout, origin, enough, kinds, rules),
    ...incidental.map((change) => ({ ...change, incidental: true as const })),
  ];
  const leaders = new Map(problem.editors.flatMap((editor) => [...(editor.leaders?.(edit) ?? [])]));
  const changes = await withThingNames(loaded.folder, withLeaders(layout, tested, leaders));
  const [before, after] = [loaded.valuesOf(problem.before), loaded.valuesOf(y)];
  const scenes = { layout, kinds, original: origin, counterfactual: frame, changes, ...typical };
  const moment = problem.recent && real?.row !== undefined ? library.steps[real.row] : undefined;
  const otherPast = moment !== undefined || (problem.recent && real?.path && !changes.some(isReason));
  const told = { ...scenes, goals, before, after, outcomes, evidence, style, otherPast };
  const changed = real?.path ? undefined : await changedPastOf(loaded, problem, edit);
  const text = changed ? sentenceWithPast(told, changed) : sentence(told);

  const model = problem.model && loaded.model;
  const point = z ?? (await model?.embed([frame]))?.[0];
  if (point) visited?.push(point);
  const measures = {
    odiff: distanceOf(library.metric, origin, edit) + (changed?.measures.odiff ?? 0),
    anomaly: loaded.anomaly(frame),
    ...(model && point && { round_trip: await model.roundTripLoss(point) }),
    changed: edit.at.length + (changed?.measures.changed ?? 0),
  };
  const outcomesAfter = { after, after_evidence: loaded.evidenceOf(y, sources) };
  const found = { observation: nest(layout, frame), evidence, proposer, text, changes, ...outcomesAfter, measures };
  const simulated =
    real?.path && problem.simulation && toldPath(real.path, problem.simulation, loaded.spec.action_space);
  const way = simulated ?? (moment === undefined ? undefined : toldMoment(moment));
  if (!way) return { ...found, ...changed?.keys };
  return { ...found, path: way.path, text: `${text} ${way.text}` };
}
