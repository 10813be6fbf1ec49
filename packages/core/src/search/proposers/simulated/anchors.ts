// The recorded steps, besides the query's own, that a rewind goes back from: near ones that meet the goals.

import { type Place, placeOf } from "../../../simulator/path.ts";
import type { Problem } from "../../problem.ts";
import { NUN_TRIES } from "../neighbours.ts";
import { bestMove } from "./linear.ts";
import type { Arrival, Paths } from "./paths.ts";
import type { Picture } from "./picture.ts";

/** The most neighbours that are ranked by where steering would bring them, and the most effects that this reads. */
const [MOST_RANKED, MOST_EFFECTS] = [256, 2 ** 17];

/** The nearest that can be played again, and that the agent bears out. Each is an answer as it stands. */
export async function nearestAnchors(paths: Paths, count: number): Promise<Place[]> {
  const { neighbours, isOver } = paths.trials.problem;
  let tried = 0;
  for (const tries of NUN_TRIES) {
    const rows = neighbours.find(tries * count).map(({ row }) => row);
    const meeting = (await judged(paths, rows.slice(tried))).filter(({ slack }) => slack >= 0);
    if (meeting.length > 0) return meeting.slice(0, count).map(({ real }) => real.path);
    if (isOver()) break;
    tried = rows.length;
  }
  // No recorded step meets the goals, but a path from the one that comes nearest may.
  return (await judged(paths, [neighbours.best().row])).map(({ real }) => real.path);
}

/**
 * Those that steering would bring nearest, if actions did there what they do in the picture. The nearest as it stands
 * may differ in just what no action changes in a few steps. Steps of one episode are alike, so each gives one.
 */
export async function steerableAnchors(paths: Paths, picture: Picture, count: number): Promise<Place[]> {
  const { problem } = paths.trials;
  const { neighbours, library, origin } = problem;
  const ranked = Math.min(MOST_RANKED, Math.ceil(MOST_EFFECTS / (origin.length * picture.effects.length)));
  const leftOf = distanceLeft(problem, picture);
  const rows = neighbours.find(ranked).map(({ row }) => ({ row, left: leftOf(row) }));
  const firsts = new Map<number, number>();
  for (const { row } of rows.sort((a, b) => a.left - b.left)) {
    if (firsts.size < count && !firsts.has(library.cases.groups[row])) firsts.set(library.cases.groups[row], row);
  }
  return (await judged(paths, [...firsts.values()])).map(({ real }) => real.path);
}

/** The odiff from a row to the origin after the best move. */
function distanceLeft({ library, origin }: Problem, { effects, low, high }: Picture): (row: number) => number {
  const { metric } = library;
  const columns = effects.map((effect) => effect.map((value, j) => metric[j] * value));
  // The other step's actions lie elsewhere within their bounds, so each is taken to have half of the room.
  const room = high.map((bound, i) => (bound - low[i]) / 2);
  const free = { columns, shortfall: 0, slopes: room.map(() => 0), low: room.map((half) => -half), high: room };
  return (row) => {
    const residual = library.frame(row).map((value, j) => metric[j] * (value - origin[j]));
    const move = bestMove({ ...free, residual });
    const after = (j: number): number => move.reduce((sum, offset, i) => sum + offset * columns[i][j], residual[j]);
    return residual.reduce((sum, _, j) => sum + Math.abs(after(j)), 0);
  };
}

async function judged(paths: Paths, rows: number[]): Promise<Arrival[]> {
  const arrivals: Arrival[] = [];
  for (const row of rows) {
    const place = await placeOf(paths.simulator, paths.trials.problem.library.steps[row]);
    if (place) arrivals.push(paths.recorded(place, row));
  }
  await paths.trials.judge(arrivals);
  return arrivals;
}
