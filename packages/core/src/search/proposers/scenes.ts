// The latent methods on grids and images, where a point must be decoded into whole things.
//
// The decoder's own output is a blur between scenes, and a short step can move the heads and leave it as it was. So
// here a point stands for the possible scene whose encoding is nearest to it, which is approached one thing at a time.
// The heads read each such scene encoded again, and the walk goes on from there. So they agree with what is returned.

import type { Frame } from "@elsewise/gym";
import { amend, type Edit, editBetween, framesOf, hashOf, NO_EDIT } from "../../library/edit.ts";
import type { Point } from "../../model/latent.ts";
import type { Problem } from "../problem.ts";
import { targetFrames, targetOf, type Walk, walk } from "./walk.ts";

/** An edit of the origin, with its own encoding. */
export interface Scene extends Point {
  edit: Edit;
}

/** A scene is compared with about this many of its possible changes, or with as many as hold this many values. */
const [MOST_CHANGES, MOST_VALUES] = [256, 2 ** 20];
/** Things are taken from this many of the target's frames, and at most this share of a frame's differences at once. */
const [MOST_SOURCES, LARGEST_PIECE] = [2, 0.4];
/** A point too near to decode to another scene is moved this many times as far as it takes for one to be nearer. */
const LENGTHENING = 2;

/** The scenes that the method passes through, for as long as the caller wants more. None comes twice. */
export async function* scenesOf(problem: Problem, way: Walk): AsyncGenerator<Scene> {
  const { model, goals } = problem;
  const target = await targetOf(problem, way);
  if (!target) return;
  const sources = targetFrames(problem, way).slice(0, MOST_SOURCES);
  const targetPieces = sources.flatMap((frame) => piecesOf(problem, frame));
  const passed = new Set([hashOf(NO_EDIT)]);

  for (let scene: Scene = { ...model.home, edit: NO_EDIT }; !problem.isOver();) {
    let end: Point | undefined;
    for await (end of walk(problem, way, target, scene)) if (goals.slack(end.y) >= 0) break;
    if (!end) return;
    const [decoded] = await model.latent.decode([end.z]);
    const pieces = [...targetPieces, ...piecesOf(problem, decoded)];

    for (let arrived = false; !arrived && !problem.isOver();) {
      const changes = changesOf(problem, scene.edit, pieces).filter((edit) => !passed.has(hashOf(edit)));
      const next = await nearestOf(problem, changes, scene.z, end.z);
      if (!next) return;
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
  return changes.filter((edit) => constraints.holds(constraints.apply(edit)));
}

/**
 * The possible edit whose encoding is nearest to from + t·(to − from), with t = 1 unless none is nearer to that than
 * `from` is. Then t grows, and the walk has `arrived`: its point has nothing more to give.
 */
async function nearestOf(
  { origin, model, world }: Problem,
  edits: Edit[],
  from: Float32Array,
  to: Float32Array,
): Promise<{ scene: Scene; arrived: boolean } | undefined> {
  if (edits.length === 0) return undefined;
  const { z, y } = await model.latent.encode(framesOf(origin, edits));
  const [latent, width] = [from.length, model.home.y.length];
  // With Δ = z − from and d = to − from, the squared distance is less by 2t·Δ·d − ‖Δ‖².
  const ahead = edits
    .map((edit, i) => {
      let [along, squared] = [0, 0];
      for (let j = 0, at = i * latent; j < latent; j++, at++) {
        along += (z[at] - from[j]) * (to[j] - from[j]);
        squared += (z[at] - from[j]) ** 2;
      }
      return { edit, i, along, squared, turn: squared / (2 * along) };
    })
    .filter(({ along }) => along > 0);
  const first = ahead.sort((a, b) => a.turn - b.turn).find(({ edit }) => world.allows(edit));
  if (!first) return undefined;
  const t = first.turn < 1 ? 1 : LENGTHENING * first.turn;
  const gain = ({ along, squared }: typeof first): number => 2 * t * along - squared;
  const { edit, i } =
    ahead.sort((a, b) => gain(b) - gain(a)).find((other) => other === first || world.allows(other.edit)) ?? first;
  const scene = { edit, z: z.slice(i * latent, (i + 1) * latent), y: y.slice(i * width, (i + 1) * width) };
  return { scene, arrived: t > 1 };
}
