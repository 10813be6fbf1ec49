// Rewinds that keep a recorded step's time, and alter the discrete actions before it until it looks like the origin.

import type { Random } from "@elsewise/gym";
import { type Path, type Place, placeOf, recordedPath } from "../../../simulator/path.ts";
import { type Factors, randomAction, someActions } from "./evolve.ts";
import type { Arrival, Paths } from "./paths.ts";

/** Paths in a generation, the most generations after the first, and how many arrivals are kept to alter. */
const [GENERATION, GENERATIONS, PARENTS] = [12, 2, 2];
/** A step is worth going to if it promises this share of the answer's cost, or less. */
const WORTHWHILE = 0.85;

/** From the recorded steps that an editor expects to be near once steered. Steps of one episode are alike, so each gives one. */
export async function homeIn(paths: Paths, count: number, choices: Factors): Promise<void> {
  const { trials } = paths;
  const { editors, library, neighbours } = trials.problem;
  const visited = new Set<number>();
  for (const { row, left } of editors.flatMap((editor) => editor.steerable?.(neighbours.slackOf) ?? [])) {
    const isWorthwhile = (): boolean => left < WORTHWHILE * trials.bound && !paths.isSpent();
    if (visited.size >= count) return;
    if (visited.has(library.cases.groups[row]) || !isWorthwhile()) continue;
    visited.add(library.cases.groups[row]);
    const place = await placeOf(paths.simulator, library.steps[row]);
    if (place && place.time > 0) await descend(paths, place, choices, isWorthwhile);
  }
}

async function descend(paths: Paths, place: Place, choices: Factors, isWorthwhile: () => boolean): Promise<void> {
  const { trials } = paths;
  const { random } = trials.problem;
  const { episode, time } = place;
  const recorded = recordedPath(episode, Math.max(0, time - trials.settings.rewindDepth), time);
  await paths.approach(place);

  let generation: Path[] = [];
  for (let held = 1; held <= recorded.actions.length; held *= 2) {
    for (const action of someActions(choices, random))
      generation.push({ ...recorded, actions: [...recorded.actions].fill(action, -held) });
  }
  /** By cost, since paths that cost the same mostly show the same. */
  const reached = new Map<number, Path>();
  for (let turn = 0; turn <= GENERATIONS && isWorthwhile(); turn++) {
    const fresh: Arrival[] = [];
    (await paths.ends(generation)).forEach((arrival, i) => {
      if (!arrival || reached.has(arrival.cost)) return;
      reached.set(arrival.cost, generation[i]);
      fresh.push(arrival);
    });
    await trials.judge(fresh.filter(({ cost }) => cost < trials.bound));
    const parents = [...reached].sort(([a], [b]) => a - b).slice(0, PARENTS);
    if (parents.length === 0) return;
    generation = Array.from({ length: GENERATION }, () => altered(random.pick(parents)[1], choices, random));
  }
}

/** With one or two steps at another action. */
function altered(path: Path, choices: Factors, random: Random): Path {
  const first = random.integer(path.actions.length);
  const actions = [...path.actions].fill(randomAction(choices, random), first, first + 1 + random.integer(2));
  return { ...path, actions };
}
