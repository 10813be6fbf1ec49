// The latent methods on grids and images, where a point must be decoded into whole things.
//
// The decoder's own output is a blur between scenes, and a short step can move the heads and leave it as it was. So
// here a point stands for the possible scene whose encoding is nearest to it, which is approached one thing at a time.
// The heads read each such scene encoded again, and the walk goes on from there. So they agree with what is returned.

import type { Frame } from "@elsewise/gym";
import { amend, type Edit, editBetween, framesOf, hashOf, NO_EDIT } from "../../library/edit.ts";
import type { Point } from "../../model/latent.ts";
import { modelOf, type Problem } from "../problem.ts";
import { targetFrames, targetOf, type Walk, walk } from "./walk.ts";

/** An edit of the origin, with its own encoding. */
export interface Scene extends Point {
  edit: Edit;
}

/** A scene is compared with about this many of its possible changes, or with as many as hold this many values. */
const [MOST_CHANGES, MOST_VALUES] = [256, 2 ** 20];
/** Things are taken from this many of the target's frames, and at most this share of a frame's differences at once. */
const [MOST_SOURCES, LARGEST_PIECE] = [2, 0.4];
/** A change must go this share of the way to the point, or of the furthest that any goes. Slight ones would crawl. */
const LEAST_PROGRESS = 0.6;

/** The scenes that the method passes through, for as long as the caller wants more. None comes twice. */
export async function* scenesOf(problem: Problem, way: Walk): AsyncGenerator<Scene> {
  const [model, { goals }] = [modelOf(problem), problem];
  const target = await targetOf(problem, way);
  if (!target) return;
  const sources = targetFrames(problem, way).slice(0, MOST_SOURCES);
  const targetPieces = sources.flatMap((frame) => piecesOf(problem, frame));
  const passed = new Set([hashOf(NO_EDIT)]);

  for (let scene: Scene = { ...model.home, edit: NO_EDIT }; !problem.isOver();) {
    let end: Point | undefined;
    // A walk that settled again would end where it did before, which has been decoded already.
    const leg: Walk = scene.edit === NO_EDIT ? way : { ...way, until: "valid" };
    for await (end of walk(problem, leg, target, scene)) if (goals.slack(end.y) >= 0) break;
    if (!end) return;
    const [decoded] = await model.latent.decode([end.z]);
    const pieces = [...targetPieces, ...piecesOf(problem, decoded)];

    for (let moves = 0, arrived = false; !arrived && !problem.isOver(); moves++) {
      const changes = changesOf(problem, scene.edit, pieces).filter((edit) => !passed.has(hashOf(edit)));
      const next = await nearestOf(problem, changes, scene.z, end.z);
      if (!next && moves === 0) return;
      // A leg's first move is taken even if it leads no nearer, or a short step would never change the scene.
      if (!next || (next.arrived && moves > 0)) break;
      ({ scene, arrived } = next);
      passed.add(hashOf(scene.edit));
      way.visited?.push(scene.z);
      yield scene;
    }
  }
}

/** Edits that each take a few whole things from a frame. */
function piecesOf({ origin, editors }: Problem, frame: Frame): Edit[] {
  const largest = Math.max(2, LARGEST_PIECE * editBetween(origin, frame).at.length);
  const pieces: Edit[] = [];
  for (const editor of editors) editor.borrow(frame, (edit) => edit.at.length <= largest && pieces.push(edit));
  return pieces;
}

function changesOf({ origin, editors, constraints, random }: Problem, base: Edit, pieces: Edit[]): Edit[] {
  const most = Math.min(MOST_CHANGES, Math.ceil(MOST_VALUES / origin.length));
  const changes = random
    .shuffle(pieces)
    .slice(0, most)
    .map(({ at, to }) => amend(origin, base, at, to));
  for (const editor of editors) editor.grow(base, Infinity, most, (edit) => changes.push(edit));
  return changes.map((edit) => constraints.apply(edit)).filter((edit) => constraints.holds(edit));
}

/**
 * Of the possible edits that make good progress from one point towards another, the one whose encoding is nearest to
 * that. If it is no nearer than `from`, the walk has `arrived`: its point has nothing more to give.
 */
async function nearestOf(
  problem: Problem,
  edits: Edit[],
  from: Float32Array,
  to: Float32Array,
): Promise<{ scene: Scene; arrived: boolean } | undefined> {
  if (edits.length === 0) return undefined;
  const [model, { origin, world }] = [modelOf(problem), problem];
  const { z, y } = await model.latent.encode(framesOf(origin, edits));
  const [latent, width] = [from.length, model.home.y.length];
  const way = to.map((value, j) => value - from[j]);
  // With Δ = z − from, an edit's progress is Δ·way, and its squared distance from the point is less by 2Δ·way − ‖Δ‖².
  const moves = edits.map((edit, i) => {
    let [progress, squared] = [0, 0];
    for (let j = 0, at = i * latent; j < latent; j++, at++) {
      const change = z[at] - from[j];
      progress += change * way[j];
      squared += change * change;
    }
    return { edit, i, progress, gain: 2 * progress - squared };
  });
  const furthest = moves
    .sort((a, b) => b.progress - a.progress)
    .find(({ edit, progress }) => progress > 0 && world.allows(edit));
  if (!furthest) return undefined;
  const whole = way.reduce((sum, value) => sum + value * value, 0);
  const least = LEAST_PROGRESS * Math.min(furthest.progress, whole);
  const { edit, i, gain } =
    moves
      .filter(({ progress }) => progress >= least && progress <= furthest.progress)
      .sort((a, b) => b.gain - a.gain)
      .find((move) => move === furthest || world.allows(move.edit)) ?? furthest;
  const scene = { edit, z: z.slice(i * latent, (i + 1) * latent), y: y.slice(i * width, (i + 1) * width) };
  return { scene, arrived: gain <= 0 };
}
