// Rewinds with discrete actions: holds each action for a while, and then alters the paths that did best.

import type { Random } from "@elsewise/gym";
import { type Path, type Place, recordedPath } from "../../../simulator/path.ts";
import type { Arrival, Paths } from "./paths.ts";

export type Factors = Record<"factors" | "starts", number[]>;

/** Paths in a generation, and how many arrivals are kept to alter. */
const [GENERATION, PARENTS] = [12, 4];
/** A path goes on this long after the moment that it went back from, since it may get there late. */
const OVERRUN = 2;
/** So many generations in a row that show nothing new and nearer end the search. */
const MOST_BARREN = 2;

export async function evolve(paths: Paths, anchors: Place[], choices: Factors): Promise<void> {
  const { trials } = paths;
  const { problem, settings } = trials;
  const { random } = problem;
  const draw = (): Float64Array => randomAction(choices, random);
  const openings = openingsOf(anchors, settings.rewindDepth, random, () => someActions(choices, random));
  let parents: Arrival[] = [];
  for (const anchor of anchors) await paths.approach(anchor);

  for (let barren = 0; barren < MOST_BARREN && !paths.isSpent();) {
    const generation = openings.splice(0, parents.length > 0 ? GENERATION / 2 : GENERATION);
    while (parents.length > 0 && generation.length < GENERATION)
      generation.push(altered(random.pick(parents).real.path, random, draw));
    const nearer = (await paths.along(generation)).filter(
      ({ edit, cost }) => edit.at.length > 0 && cost < trials.bound,
    );
    await trials.judge(nearer, settings.roundQuota);
    // The answer is altered to come nearer, and the nearest misses below its cost to meet the goals.
    const hopeful = [...parents, ...nearer].filter(({ cost, slack }) => cost <= trials.bound && slack > -Infinity);
    parents = hopeful.sort((a, b) => b.slack - a.slack).slice(0, PARENTS);
    barren = nearer.length > 0 || openings.length > 0 ? 0 : barren + 1;
  }
}

/** From 1, 2, 4… steps before each anchor, one action until the anchor's time. Each anchor and depth gets its turn. */
function openingsOf(anchors: Place[], deepest: number, random: Random, actions: () => Float64Array[]): Path[] {
  const lists = anchors.flatMap(({ episode, time }) => {
    const depths = new Set<number>();
    for (let depth = 1; depth <= deepest; depth *= 2) depths.add(Math.min(depth, time));
    return [...depths].map((depth) => {
      const path = recordedPath(episode, time - depth, time + OVERRUN);
      const held = (action: Float64Array): Path => ({
        ...path,
        actions: [...path.actions].fill(action, 0, depth || 1),
      });
      return random.shuffle(actions()).map(held);
    });
  });
  return (lists[0] ?? []).flatMap((_, turn) => lists.map((list) => list[turn]));
}

export function randomAction({ factors, starts }: Factors, random: Random): Float64Array {
  return Float64Array.from(factors, (size, i) => starts[i] + random.integer(size));
}

/** Every action of a single factor, and else a sample. */
export function someActions({ factors, starts }: Factors, random: Random): Float64Array[] {
  if (factors.length > 1) return Array.from({ length: GENERATION }, () => randomAction({ factors, starts }, random));
  return Array.from({ length: factors[0] }, (_, choice) => Float64Array.of(starts[0] + choice));
}

/** With one stretch, which may begin a little sooner or end a little later, held at another action or as recorded. */
function altered({ episode, time, actions }: Path, random: Random, draw: () => Float64Array): Path {
  const recorded = recordedPath(episode, time - OVERRUN, time + actions.length + OVERRUN);
  const result = recorded.actions.toSpliced(time - recorded.time, actions.length, ...actions);
  const first = random.integer(result.length);
  const end = Math.min(result.length, first + 1 + random.integer(Math.ceil(result.length / 3)));
  const action = random.integer(3) === 0 ? undefined : draw();
  for (let i = first; i < end; i++) result[i] = action ?? recorded.actions[i];
  return { ...recorded, actions: result };
}
