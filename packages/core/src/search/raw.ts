// A method as published: its answer is what the model decodes, judged by the heads alone.

import { cast, type Frame, type Layout } from "@elsewise/gym";
import { editBetween } from "../library/edit.ts";
import type { Point } from "../model/latent.ts";
import type { Verdict } from "./candidate.ts";
import { bestKnown } from "./judge.ts";
import { modelOf, type Problem } from "./problem.ts";
import { pointsOf, type Walk } from "./proposers/walk.ts";

export type Result = Pick<Verdict, "edit" | "y" | "evidence" | "sources" | "proposer" | "real"> & { z?: Float32Array };

/** An answer or, if there is none, the nearest miss. */
export interface Solution {
  found?: Result;
  closest?: Pick<Verdict, "y" | "evidence"> & Partial<Pick<Verdict, "margins">>;
}

export function rawNun(problem: Problem): Solution {
  const { library, origin, goals, policy } = problem;
  const meets = goals.filter(library.cases.y, library.schema.width, 0);
  const isOwn = (row: number): boolean => (library.cases.policies?.[row] ?? policy) === policy;
  const [nearest] = library.nearest(origin, 1, { ...meets, row: (row) => meets.row(row) && isOwn(row) });
  if (!nearest) return {};
  const { row } = nearest;
  const edit = editBetween(origin, library.frame(row));
  const known = bestKnown(new Float64Array(library.schema.width).fill(NaN), undefined, library.y(row));
  return { found: { edit, ...known, evidence: "recorded", proposer: "neighbours", real: { row } } };
}

export async function rawWalk(problem: Problem, way: Walk): Promise<Solution> {
  const { library, origin, goals } = problem;
  let closest: Point | undefined;
  for await (const point of pointsOf(problem, way)) {
    if (goals.slack(point.y) >= 0) {
      const [frame] = await modelOf(problem).latent.decode([point.z]);
      const edit = editBetween(origin, inOwnTypes(library.layout, frame));
      return {
        found: { z: point.z, ...bestKnown(point.y), edit, evidence: "model", proposer: "latent", real: undefined },
      };
    }
    if (!closest || goals.slack(point.y) > goals.slack(closest.y)) closest = point;
  }
  return { closest: closest && { y: closest.y, evidence: "model" } };
}

function inOwnTypes({ leaves }: Layout, frame: Frame): Frame {
  for (const { offset, size, dtype } of leaves) {
    for (let i = offset; i < offset + size; i++) frame[i] = cast(dtype, frame[i]);
  }
  return frame;
}
