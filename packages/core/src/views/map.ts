// The latent space on its two principal axes, with a search's path through it.

import type { LatentMap, Query } from "@elsewise/client";
import { createRandom } from "@elsewise/gym";
import type { Explainer } from "../explain/index.ts";

/** At most this many frames, and this many of their elements. */
const SAMPLE = { frames: 4000, elements: 2 ** 24 };
const CHUNK = 128;
const ITERATIONS = 40;

interface Projection {
  map: LatentMap;
  project(latents: Float32Array[]): Float32Array;
}

/** By library, since each snapshot has its own. */
const projections = new WeakMap<object, Promise<Projection>>();

export async function mapOf(explainer: Explainer, query: Query | undefined, signal?: AbortSignal): Promise<LatentMap> {
  const { library } = explainer;
  const projection = projections.get(library) ?? projectionOf(explainer);
  projections.set(library, projection);
  projection.catch(() => projections.delete(library));
  const { map, project } = await projection;
  const traced = query && (await explainer.trace(query, { signal }));
  // Latents of two snapshots do not belong on one map.
  if (explainer.library !== library) return mapOf(explainer, query, signal);
  return traced ? { ...map, answer: traced.answer, path: project(traced.path) } : map;
}

async function projectionOf(explainer: Explainer): Promise<Projection> {
  const { library, outcomes } = explainer;
  const count = Math.min(library.count, SAMPLE.frames, Math.ceil(SAMPLE.elements / library.frame(0).length));
  const rows = Array.from({ length: count }, (_, i) => Math.floor((i * library.count) / count));
  const latents: Float32Array[] = [];
  for (let i = 0; i < count; i += CHUNK) {
    latents.push(...(await explainer.embed(rows.slice(i, i + CHUNK).map((row) => library.frame(row)))));
  }
  const { centre, axes, shares } = principalAxes(latents);
  const project: Projection["project"] = (points) =>
    Float32Array.from(points.flatMap((point) => axes.map((axis) => dot(point, axis) - dot(centre, axis))));
  const columns = outcomes.map(({ name }, k) => [name, Float32Array.from(rows, (row) => library.outcomes[k][row])]);
  const steps = Float64Array.from(rows, (row) => library.steps[row]);
  return { project, map: { points: project(latents), steps, outcomes: Object.fromEntries(columns), shares } };
}

/** By power iteration, each axis on what the one before left over. */
export function principalAxes(points: Float32Array[]): {
  centre: Float64Array;
  axes: Float64Array[];
  shares: [number, number];
} {
  const centre = new Float64Array(points[0].length);
  for (const point of points) addScaled(centre, point, 1 / points.length);
  const rest = points.map((point) => centre.map((mean, i) => point[i] - mean));
  const variance = (): number => rest.reduce((sum, point) => sum + dot(point, point), 0);
  const total = variance();
  const random = createRandom(0);
  const shares: [number, number] = [0, 0];
  const axes = shares.map((_, k) => {
    let axis = centre.map(() => random.normal());
    for (let i = 0; i < ITERATIONS; i++) {
      const next = new Float64Array(centre.length);
      for (const point of rest) addScaled(next, point, dot(point, axis));
      const length = Math.hypot(...next) || 1;
      axis = next.map((value) => value / length);
    }
    const before = variance();
    for (const point of rest) addScaled(point, axis, -dot(point, axis));
    shares[k] = (before - variance()) / total || 0;
    return axis;
  });
  return { centre, axes, shares };
}

function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

function addScaled(target: Float64Array, source: ArrayLike<number>, scale: number): void {
  for (let i = 0; i < target.length; i++) target[i] += scale * source[i];
}
