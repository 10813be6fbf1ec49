// The one loop of the latent methods: step down the objective, adjust for plausibility, ask the heads.

import type { Frame } from "@elsewise/gym";
import type { Point } from "./latent.ts";
import type { Method } from "./methods.ts";
import { neighboursOf, type Problem } from "./problem.ts";

const LINE_POINTS = 24;
const ADJUSTMENTS = 11;
/** A walk that has come no nearer to its goals in this many steps is circling a summit. */
const PATIENCE = 40;
/** The goal term pulls until this share of the change beyond a goal. */
const DEPTH = 0.1;
/** Weights that are no terms of the objective. */
export const SWITCHES = ["plausibility", "latent"];

export function needsTarget({ weights }: Problem, method: Method): boolean {
  return method.neighbours > 0 || weights.gravity > 0 || weights.proximity > 0;
}

/** The user's point, or the centre of the nearest recorded frames that meet the goals. */
export async function targetOf(problem: Problem, method: Method, rows?: number[]): Promise<Float32Array | undefined> {
  const { library, latent, toward, home } = problem;
  rows ??= toward ? [] : neighboursOf(problem, Math.max(1, method.neighbours), problem.reach).map(({ row }) => row);
  const frames: Frame[] = toward ? [toward] : rows.map((row) => library.frame(row));
  if (frames.length === 0) return undefined;
  const { z } = await latent.encode({ count: frames.length, frameAt: (i) => frames[i] });
  return home.z.map((_, j) => frames.reduce((sum, _frame, i) => sum + z[i * home.z.length + j], 0) / frames.length);
}

export function pointOnLine(from: Float32Array, to: Float32Array, share: number): Float32Array {
  return from.map((value, i) => value + share * (to[i] - value));
}

/** Each point that the method reaches, in order. It goes on past valid ones for as long as the caller wants more. */
export async function* walk(problem: Problem, method: Method, target: Float32Array): AsyncGenerator<Point> {
  const { latent, home, calibration, target: goals } = problem;
  const weights = { ...method.weights, ...problem.weights };
  const names = Object.keys(weights).filter((name) => weights[name] > 0 && !SWITCHES.includes(name));
  const way = Math.hypot(...target.map((value, i) => value - home.z[i]));
  let stride = method.stride.share * ((method.stride.of === "way" && way) || calibration.radius);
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
  const isValid = ({ labels }: Point): boolean => goals.slack(labels) >= 0;

  let point = home;
  if (method.start === "line") {
    const still = new Float32Array(home.labels.length);
    const line = await Promise.all(
      Array.from({ length: LINE_POINTS }, (_, i) =>
        step([], pointOnLine(home.z, target, i / LINE_POINTS), still, 0, 0),
      ),
    );
    problem.path?.push(...line.map(({ z }) => z));
    for (const { z } of line.filter(isValid)) {
      const lengths = Array.from(
        { length: ADJUSTMENTS },
        (_, i) => (weights.plausibility * stride * i) / (ADJUSTMENTS - 1),
      );
      const adjusted = (await Promise.all(lengths.map((length) => step([], z, still, 0, length)))).filter(isValid);
      yield* adjusted.sort((a, b) => a.roundTripError - b.roundTripError).slice(0, 1);
    }
  }

  const visited: Point[] = [];
  let [best, bestAt] = [-Infinity, 0];
  for (let i = 0; i < method.steps && i - bestAt < PATIENCE && !problem.isOver(); i++, stride *= method.stride.decay) {
    const slack = goals.slack(point.labels);
    if (slack > best) [best, bestAt] = [slack, i];
    const depth = DEPTH + (method.until === "valid" ? Math.max(0, slack) : 0);
    point = await step(names, point.z, goals.pull(point.labels, depth), stride, stride * (weights.plausibility ?? 0));
    problem.path?.push(point.z);
    if (method.until === "valid") yield point;
    else visited.push(point);
  }
  // A walk settles by crossing its goals' edge back and forth, so its last point may be just outside.
  yield* visited.reverse();
}
