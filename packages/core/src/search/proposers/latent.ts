// Proposes what the model decodes from points in its latent space.

import { modelOf } from "../problem.ts";
import type { Proposal, Proposer } from "../proposer.ts";
import { partsOf } from "./neighbours.ts";
import { scenesOf } from "./scenes.ts";
import { pointOnLine, pointsOf, targetOf, type Walk, walk } from "./walk.ts";

/** A checked walk has its valid points judged this many at a time. */
export const POINTS_AT_ONCE = 4;
/** A round passes through this many scenes at most. */
const SCENES_AT_ONCE = 6;

/** For `auto`: two points on the line to the nearest unlike neighbour, and a short walk up the heads' slope. */
export function latentProposer(way: Walk): Proposer {
  return {
    name: "latent",
    start: (problem) => async (state) => {
      // A point between two pictures decodes to a cross-fade, which no screen could show.
      if (state.round > 0 || problem.library.leavesOf("image").length > 0) return [];
      const { home, latent } = modelOf(problem);
      const target = (await targetOf(problem, way)) ?? home.z;
      const points = [0.5, 0.75].map((share) => pointOnLine(home.z, target, share));
      for await (const { z, y } of walk(problem, way, target)) {
        points.push(z);
        if (problem.goals.slack(y) >= 0) break;
      }
      const frames = await latent.decode(points);
      return [...frames.map((frame) => ({ frame })), ...partsOf(problem, frames[frames.length - 1])];
    },
  };
}

/** For a published method: the points of its walk that the heads call valid or, if there is none, its last. */
export function walkProposer(way: Walk): Proposer {
  return {
    name: "latent",
    start(problem) {
      const walking = pointsOf(problem, way);
      return async ({ round }) => {
        const valid: Float32Array[] = [];
        let last: Float32Array | undefined;
        while (valid.length < POINTS_AT_ONCE) {
          const { done, value: point } = await walking.next();
          if (done) break;
          last = point.z;
          if (problem.goals.slack(point.y) >= 0) valid.push(point.z);
        }
        const points = valid.length === 0 && round === 0 && last ? [last] : valid;
        return points.length > 0 ? (await modelOf(problem).latent.decode(points)).map((frame) => ({ frame })) : [];
      };
    },
  };
}

/** The same on a grid or an image: the scenes of whole things that the walk passes, up to one that the heads call valid. */
export function sceneProposer(way: Walk): Proposer {
  return {
    name: "latent",
    start(problem) {
      const scenes = scenesOf(problem, way);
      return async ({ passed }) => {
        const proposals: Proposal[] = [];
        while (passed.length === 0 && proposals.length < SCENES_AT_ONCE) {
          const { done, value: scene } = await scenes.next();
          if (done) break;
          proposals.push({ edit: scene.edit });
          if (problem.goals.slack(scene.y) >= 0) break;
        }
        return proposals;
      };
    },
  };
}
