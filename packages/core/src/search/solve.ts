// Runs a method on a problem: as published, or through the last stage.

import type { MethodName } from "@elsewise/client";
import { cast, type Frame } from "@elsewise/gym";
import { editBetween } from "../library/edit.ts";
import { auto } from "./auto.ts";
import { Judge } from "./judge.ts";
import type { Point } from "./latent.ts";
import { LATENT_METHODS } from "./methods.ts";
import { neighboursOf, type Problem } from "./problem.ts";
import type { Verdict } from "./verdict.ts";
import { needsTarget, targetOf, walk } from "./walk.ts";

export type Result = Pick<Verdict, "edit" | "labels" | "evidence"> & { z?: Float32Array };

/** An answer or, if there is none, the nearest miss. */
export interface Solution {
  found?: Result;
  closest?: Pick<Verdict, "labels" | "evidence">;
}

type LatentMethod = Exclude<MethodName, "auto" | "nun">;

/** Each try looks further: the nearest frame nearly always passes, unless another policy recorded it. */
const NEIGHBOURS = [1, 16, 192];
/** A checked walk has this many of its valid points judged, this many at a time. */
const [MOST_POINTS, POINTS_AT_ONCE] = [32, 4];

export async function solve(problem: Problem, method: MethodName): Promise<Solution> {
  const judge = new Judge(problem);
  if (method === "auto") await auto(problem, judge);
  else if (method === "nun") await nun(problem, judge);
  else await checkedWalk(problem, method, judge);
  return { found: judge.passed[0], closest: judge.closest };
}

/** The method as published: judged by its heads alone. */
export async function solveRaw(problem: Problem, method: Exclude<MethodName, "auto">): Promise<Solution> {
  const { library, origin, target, latent } = problem;
  if (method === "nun") {
    const [nearest] = neighboursOf(problem, 1);
    return {
      found: nearest && {
        edit: editBetween(origin, library.frame(nearest.row)),
        labels: library.labels(nearest.row),
        evidence: "recorded",
      },
    };
  }
  let closest: Point | undefined;
  for await (const point of pointsOf(problem, method)) {
    if (target.slack(point.labels) >= 0) {
      const [frame] = await latent.decode([point.z]);
      return { found: { ...point, edit: editBetween(origin, inOwnTypes(problem, frame)), evidence: "model" } };
    }
    if (!closest || target.slack(point.labels) > target.slack(closest.labels)) closest = point;
  }
  return { closest: closest && { labels: closest.labels, evidence: "model" } };
}

async function nun(problem: Problem, judge: Judge): Promise<void> {
  for (const k of NEIGHBOURS) {
    const neighbours = neighboursOf(problem, k, problem.reach);
    for (const { row } of neighbours) judge.proposeRow(row);
    await judge.settle(k);
    if (judge.passed.length > 0 || neighbours.length < k || problem.isOver()) return;
  }
}

async function checkedWalk(problem: Problem, method: LatentMethod, judge: Judge): Promise<void> {
  let [points, judged] = [[] as Float32Array[], 0];
  let last: Float32Array | undefined;
  const settle = async (): Promise<void> => {
    for (const frame of await problem.latent.decode(points)) judge.proposeFrame(frame);
    await judge.settle(points.length);
    [points, judged] = [[], judged + points.length];
  };
  for await (const { z, labels } of pointsOf(problem, method)) {
    last = z;
    if (problem.target.slack(labels) >= 0 && points.push(z) === POINTS_AT_ONCE) await settle();
    if (judge.passed.length > 0 || judged >= MOST_POINTS) return;
  }
  if (last && points.length + judged === 0) points.push(last);
  if (points.length > 0) await settle();
}

async function* pointsOf(problem: Problem, name: LatentMethod): AsyncGenerator<Point> {
  const method = LATENT_METHODS[name];
  const target = needsTarget(problem, method) ? await targetOf(problem, method) : problem.home.z;
  if (target) yield* walk(problem, method, target);
}

function inOwnTypes({ library }: Problem, frame: Frame): Frame {
  for (const { offset, size, dtype } of library.layout.leaves) {
    for (let i = offset; i < offset + size; i++) frame[i] = cast(dtype, frame[i]);
  }
  return frame;
}
