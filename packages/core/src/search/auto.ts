// The default method: proposes from the case library and the latent space together,
// then undoes, shrinks and trades changes for as long as the answer gets nearer.

import { type Edit, NO_EDIT } from "../edits/edit.ts";
import type { Judge, Verdict } from "./judge.ts";
import { LATENT_METHODS } from "./methods.ts";
import { neighboursOf, type Problem } from "./problem.ts";
import { pointOnLine, targetOf, walk } from "./walk.ts";

/** The most observations that one search asks the witness about, and the most in one round. */
const WITNESS_BUDGET = 250;
const ROUND_QUOTA = 48;
const MOST_ROUNDS = 8;
/** A round that brings the answer less than this share nearer has stalled. */
const PROGRESS = 0.01;
const STALLS = 2;
/** An answer that changes other features is refined too, if it costs at most this many times the best. */
const RIVAL_COST = 1.3;
/** Once there is an answer, failures are built upon only in the first rounds. */
const GROWING_ROUNDS = 2;
const DONORS = 12;
/** Donors that miss the goals by less than this share still have something to give. */
const NEAR_MISS = 0.15;
/** How many ways to grow an edit are tried: fewer for larger frames, which cost the model more. */
const [MOST_GROWTHS, FEWEST_GROWTHS, GROWTH_VALUES] = [1024, 192, 2 ** 21];

export async function auto(problem: Problem, judge: Judge): Promise<void> {
  const { origin, constraints } = problem;
  const growths = Math.max(FEWEST_GROWTHS, Math.min(MOST_GROWTHS, GROWTH_VALUES / origin.length));
  const grow = (base: Edit, room: number, limit: number): void =>
    judge.editors.forEach((editor) => editor.grow(base, room, limit, (edit) => judge.propose(edit)));

  const room = await proposeStarts(problem, judge);
  grow(constraints.forced, room, growths);
  let budget = WITNESS_BUDGET - (await judge.settle(ROUND_QUOTA));

  const grown = new Set<Edit>([NO_EDIT]);
  const shrunk = new Set<Verdict>();
  for (let round = 1, stalls = 0; round < MOST_ROUNDS && stalls < STALLS && !problem.isOver(); round++) {
    const [bound, closest] = [judge.bound, judge.closest?.slack ?? -Infinity];
    const rival = judge.passed.find(({ edit }) => String(edit.at) !== String(judge.passed[0].edit.at));
    for (const parent of [
      judge.passed[0],
      rival && !shrunk.has(rival) && rival.cost < RIVAL_COST * bound ? rival : undefined,
    ]) {
      if (!parent) continue;
      shrunk.add(parent);
      for (const editor of judge.editors) editor.shrink(parent.edit, (edit) => judge.propose(edit, parent));
    }
    for (const { edit, cost } of round <= GROWING_ROUNDS || bound === Infinity ? halfway(judge, grown) : []) {
      grown.add(edit);
      grow(edit, 0.999 * (bound - cost), growths / 2);
    }
    budget -= await judge.settle(Math.min(ROUND_QUOTA, budget - 2));
    const better =
      bound < Infinity
        ? judge.bound < (1 - PROGRESS) * bound
        : judge.bound < bound || (judge.closest?.slack ?? -Infinity) > closest + PROGRESS;
    stalls = better ? 0 : stalls + 1;
    if (budget <= 2) break;
  }
}

/** Returns the odiff within which an answer is known to exist. */
async function proposeStarts(problem: Problem, judge: Judge): Promise<number> {
  const { library, latent, home, reach, weights } = problem;
  const neighbours = neighboursOf(problem, DONORS, reach);
  const misses = neighboursOf(
    problem,
    DONORS / 2,
    reach,
    neighbours.length > 0 ? NEAR_MISS : NEAR_MISS - bestRecordedSlack(problem),
  );
  const rows = [...new Set([...neighbours, ...misses].map(({ row }) => row))];
  for (const row of rows.slice(0, 2)) judge.proposeRow(row);
  const donors = rows.map((row) => library.frame(row));

  if (weights.latent !== 0) {
    const target = (await targetOf(problem, LATENT_METHODS.auto, rows.slice(0, 1))) ?? home.z;
    const points = [0.5, 0.75].map((share) => pointOnLine(home.z, target, share));
    for await (const { z, labels } of walk(problem, LATENT_METHODS.auto, target)) {
      points.push(z);
      if (problem.target.slack(labels) >= 0) break;
    }
    const decoded = await latent.decode(points);
    for (const frame of decoded) judge.proposeFrame(frame);
    donors.push(...decoded.slice(-1));
  }
  for (const donor of donors) for (const editor of judge.editors) editor.borrow(donor, (edit) => judge.propose(edit));
  return neighbours[0]?.distance ?? Infinity;
}

function bestRecordedSlack({ library, target }: Problem): number {
  const { labels, schema } = library.cases;
  let best = -1e9;
  for (let at = 0; at < labels.length; at += schema.width) best = Math.max(best, target.slack(labels, labels, at));
  return Math.min(0, best);
}

/** The failures that come nearest to the goals with a third, and with two thirds, of the cost to beat. */
function halfway({ pool, bound, closest }: Judge, grown: Set<Edit>): { edit: Edit; cost: number }[] {
  const open = [...pool, ...(closest ? [closest] : [])].filter(({ edit }) => !grown.has(edit));
  const picks = [0.36, 0.7].flatMap((share) => {
    const cheap = open.filter(({ cost }) => cost <= share * bound);
    return cheap.length > 0 ? [cheap.reduce((best, other) => (other.slack > best.slack ? other : best))] : [];
  });
  return [...new Set(picks)];
}
