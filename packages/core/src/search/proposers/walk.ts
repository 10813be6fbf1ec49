// The one loop of the latent methods: step down the objective, adjust for plausibility, ask the heads.

import type { Frame } from "@elsewise/gym";
import type { Point } from "../../model/latent.ts";
import { modelOf, type Problem } from "../problem.ts";

export interface Walk {
  /** The recorded frames whose centre is the target: how many of the nearest that meet the goals. */
  neighbours: number;
  /** From the query, or from the first point on the line to the target where the heads say valid. */
  start: "query" | "line";
  /** By term. `plausibility` is the length of the adjustment after each step, as a share of that step. */
  weights: Record<string, number>;
  steps: number;
  /** The first step's length, as a share of the latent space's radius or of the distance to the target. */
  stride: { share: number; of: "radius" | "distance"; decay: number };
  /** The walk ends when the heads say valid, or goes on until it has settled. */
  until: "valid" | "settled";
  /** The user's own target. */
  toward?: Frame;
  /** Collects every point that is visited, if anyone wants to know. */
  visited?: Float32Array[];
}

const LINE_POINTS = 24;
const ADJUSTMENTS = 11;
/** A walk that has come no nearer to its goals in this many steps is circling a summit. */
const PATIENCE = 40;
/** The goal term pulls until this share of the change beyond a goal. */
const DEPTH = 0.1;

/** The whole walk. It is empty if it needs a target and there is none. */
export async function* pointsOf(problem: Problem, way: Walk): AsyncGenerator<Point> {
  const target = await targetOf(problem, way);
  if (target) yield* walk(problem, way, target);
}

/** The user's frame, or the nearest recorded frames that meet the goals. None for a walk that needs no target. */
export function targetFrames({ library, neighbours }: Problem, way: Walk): Frame[] {
  if (!needsTarget(way)) return [];
  return way.toward ? [way.toward] : neighbours.find(Math.max(1, way.neighbours)).map(({ row }) => library.frame(row));
}

function needsTarget({ neighbours, weights }: Walk): boolean {
  return neighbours > 0 || weights.gravity > 0 || weights.proximity > 0;
}

/** The centre of those frames, or the query's own point for a walk that needs no target. */
export async function targetOf(problem: Problem, way: Walk): Promise<Float32Array | undefined> {
  const { latent, home } = modelOf(problem);
  if (!needsTarget(way)) return home.z;
  const frames = targetFrames(problem, way);
  if (frames.length === 0) return undefined;
  const { z } = await latent.encode({ count: frames.length, frameAt: (i) => frames[i] });
  return home.z.map((_, j) => frames.reduce((sum, _frame, i) => sum + z[i * home.z.length + j], 0) / frames.length);
}

export function pointOnLine(from: Float32Array, to: Float32Array, share: number): Float32Array {
  return from.map((value, i) => value + share * (to[i] - value));
}

/** Each point that the method reaches, in order. It goes on past valid ones for as long as the caller wants more. */
export async function* walk(
  problem: Problem,
  way: Walk,
  target: Float32Array,
  from = modelOf(problem).home,
): AsyncGenerator<Point> {
  const { goals } = problem;
  const { latent, home, calibration } = modelOf(problem);
  const { weights } = way;
  const names = Object.keys(weights).filter((name) => weights[name] > 0 && name !== "plausibility");
  const distance = Math.hypot(...target.map((value, i) => value - home.z[i]));
  let stride = way.stride.share * ((way.stride.of === "distance" && distance) || calibration.radius);
  const step = (
    terms: string[],
    z: Float32Array,
    pull: Float32Array,
    length: number,
    adjustment: number,
  ): ReturnType<ReturnType<typeof latent.stepper>> =>
    latent.stepper(terms)({
      z,
      origin: home.z,
      target,
      pull,
      sizes: Float32Array.of(length, adjustment, ...terms.map((name) => weights[name])),
    });
  const isValid = ({ y }: Point): boolean => goals.slack(y) >= 0;

  let point = from;
  if (way.start === "line") {
    const still = new Float32Array(home.y.length);
    const line = await Promise.all(
      Array.from({ length: LINE_POINTS }, (_, i) =>
        step([], pointOnLine(from.z, target, i / LINE_POINTS), still, 0, 0),
      ),
    );
    way.visited?.push(...line.map(({ z }) => z));
    for (const { z } of line.filter(isValid)) {
      const lengths = Array.from(
        { length: ADJUSTMENTS },
        (_, i) => (weights.plausibility * stride * i) / (ADJUSTMENTS - 1),
      );
      const adjusted = (await Promise.all(lengths.map((length) => step([], z, still, 0, length)))).filter(isValid);
      yield* adjusted.sort((a, b) => a.roundTripError - b.roundTripError).slice(0, 1);
    }
    if (!line.some(isValid)) yield line[line.length - 1];
  }

  const passed: Point[] = [];
  let [best, bestAt] = [-Infinity, 0];
  for (let i = 0; i < way.steps && i - bestAt < PATIENCE && !problem.isOver(); i++, stride *= way.stride.decay) {
    const slack = goals.slack(point.y);
    if (slack > best) [best, bestAt] = [slack, i];
    const depth = DEPTH + (way.until === "valid" ? Math.max(0, slack) : 0);
    point = await step(names, point.z, goals.pull(point.y, depth), stride, stride * (weights.plausibility ?? 0));
    way.visited?.push(point.z);
    if (way.until === "valid") yield point;
    else passed.push(point);
  }
  // A walk settles by crossing its goals' edge back and forth, so its last point may be just outside.
  yield* passed.reverse();
}
