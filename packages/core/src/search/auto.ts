// The default method: proposes from the case library and the latent space together,
// then undoes, shrinks and trades changes for as long as the answer gets nearer.

import type { Frame } from "@elsewise/gym";
import type { Edit } from "../library/edit.ts";
import type { Judge } from "./judge.ts";
import { LATENT_METHODS } from "./methods.ts";
import { neighboursOf, type Problem } from "./problem.ts";
import type { Verdict } from "./verdict.ts";
import { pointOnLine, targetOf, walk } from "./walk.ts";

/** The most observations that one search asks the witness about, and the most in one round. */
const WITNESS_BUDGET = 250;
const ROUND_QUOTA = 48;
const MOST_ROUNDS = 14;
/** A round that brings the answer less than this share nearer has stalled. */
const PROGRESS = 0.01;
/** An answer this many reaches away has many rivals, so it gets more donors, and this many stalls before the end. */
const FAR = 2;
const FAR_STALLS = 3;
const DONORS = 4;
const FAR_DONORS = 12;
/** Donors that miss the goals by this share, or a few times it, still have something to give. */
const NEAR_MISS = 0.15;
/** Each round also refines this many other answers, if they cost at most this many times the best. */
const RIVALS = 2;
const RIVAL_COST = 1.3;
const SALVAGED = 12;
/** An answer that changes this many elements may have several needless changes. */
const MANY_CHANGES = 7;
/** Once there is an answer, failures are built upon only in the first rounds. */
const GROWING_ROUNDS = 2;
/** How many ways to grow an edit are tried: fewer for larger frames, which cost the model more. */
const [MOST_GROWTHS, FEWEST_GROWTHS, GROWTH_VALUES] = [1024, 192, 2 ** 21];

export async function auto(problem: Problem, judge: Judge): Promise<void> {
  const { origin, constraints, library, reach } = problem;
  const growths = Math.max(FEWEST_GROWTHS, Math.min(MOST_GROWTHS, GROWTH_VALUES / origin.length));
  const propose = (edit: Edit): void => judge.propose(edit);
  const grow = (base: Edit, room: number, limit: number): void =>
    judge.editors.forEach((editor) => editor.grow(base, room, limit, propose));
  const borrow = (donor: Frame): void => judge.editors.forEach((editor) => editor.borrow(donor, propose));
  const shrink = (parent: Verdict): void =>
    judge.editors.forEach((editor) =>
      editor.shrink(parent.edit, parent.slack / (parent.slack + 1), (edit) => judge.propose(edit, parent)),
    );

  const neighbours = neighboursOf(problem, DONORS, reach);
  const shortfall = neighbours.length > 0 ? 0 : -bestRecordedSlack(problem);
  const rows = (neighbours.length > 0 ? neighbours : neighboursOf(problem, DONORS, reach, shortfall + NEAR_MISS)).map(
    ({ row }) => row,
  );
  for (const row of rows.slice(0, 2)) judge.proposeRow(row);
  for (const row of rows) borrow(library.frame(row));
  const decoded = problem.weights.latent === 0 ? [] : await latentProposals(problem, rows.slice(0, 1));
  for (const frame of decoded) judge.proposeFrame(frame);
  decoded.slice(-1).forEach(borrow);
  grow(constraints.forced, neighbours[0]?.distance ?? Infinity, growths);
  let budget = WITNESS_BUDGET - (await judge.settle(ROUND_QUOTA));

  const [grown, shrunk] = [new Set<Edit>(), new Set<Verdict>()];
  for (
    let round = 1, stalls = 0;
    round < MOST_ROUNDS && stalls < FAR_STALLS && budget > 1 && !problem.isOver();
    round++
  ) {
    const [bound, closest] = [judge.bound, judge.closest?.slack ?? -Infinity];
    const far = bound > FAR * Math.min(reach, 1.1) || judge.isMisled;
    for (const parent of shrunk) if (parent.edit.at.length >= MANY_CHANGES) judge.pool(parent);
    const rivals = judge.passed.filter((verdict) => far && !shrunk.has(verdict) && verdict.cost < RIVAL_COST * bound);
    for (const parent of new Set([...judge.passed.slice(0, 1), ...rivals.slice(-RIVALS)])) {
      shrunk.add(parent);
      shrink(parent);
    }
    judge.salvage(SALVAGED);
    if (far && round === 1 && reach < Infinity) {
      const donors = [0, 1, 2, 4].flatMap((times) =>
        neighboursOf(problem, FAR_DONORS, reach, shortfall + times * NEAR_MISS),
      );
      for (const row of new Set(donors.map((donor) => donor.row))) borrow(library.frame(row));
    }
    for (const { edit, cost } of round <= (far ? GROWING_ROUNDS : 1) || bound === Infinity
      ? halfway(judge, grown)
      : []) {
      grown.add(edit);
      grow(edit, 0.999 * (bound - cost), growths / 2);
    }
    budget -= await judge.settle(Math.min(ROUND_QUOTA, budget - 1));
    const nearer = bound === Infinity && (judge.closest?.slack ?? -Infinity) > closest + PROGRESS;
    stalls = nearer || judge.bound < (1 - PROGRESS) * bound ? 0 : stalls + (far ? 1 : FAR_STALLS);
  }
}

/** Frames decoded from the line to a recorded frame, and from a short walk up the heads' slope. */
async function latentProposals(problem: Problem, rows: number[]): Promise<Frame[]> {
  const { home, latent } = problem;
  const target = (await targetOf(problem, LATENT_METHODS.auto, rows)) ?? home.z;
  const points = [0.5, 0.75].map((share) => pointOnLine(home.z, target, share));
  for await (const { z, labels } of walk(problem, LATENT_METHODS.auto, target)) {
    points.push(z);
    if (problem.target.slack(labels) >= 0) break;
  }
  return latent.decode(points);
}

function bestRecordedSlack({ library, target }: Problem): number {
  const { labels, schema } = library.cases;
  let best = -1e9;
  for (let at = 0; at < labels.length; at += schema.width) best = Math.max(best, target.slack(labels, labels, at));
  return Math.min(0, best);
}

/** The proposals that come nearest to the goals with a third, and with two thirds, of the cost to beat. */
function halfway({ frontier, bound, closest }: Judge, grown: Set<Edit>): { edit: Edit; cost: number }[] {
  const open = frontier.filter(({ edit }) => !grown.has(edit));
  if (bound === Infinity) return [...open.slice(-1), ...(closest && !grown.has(closest.edit) ? [closest] : [])];
  return [...new Set([0.36, 0.7].flatMap((share) => open.findLast(({ cost }) => cost <= share * bound) ?? []))];
}
