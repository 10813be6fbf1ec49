// For an agent with memory, a walk in the latent space changes the present alone, and the past stays as it was.

import { comesAndGoesAsUsual } from "../kinds/sequence/entrances.ts";
import { couldBegin, oddMoves } from "../kinds/sequence/steps.ts";
import { Canvas } from "../library/edit.ts";
import { type Knowledge, worldOf } from "../world/world.ts";
import { Neighbours } from "./neighbours.ts";
import { modelOf, type Problem, type Recent } from "./problem.ts";

/** The nearest recorded frames that may be a walk's target: so many, and fewer of large observations. */
const TARGETS = { frames: 1024, values: 2 ** 21 };

/** A changed present must follow on from the past. And a recorded frame is a target only if it meets the goals after it. */
export async function withPastHeld(problem: Problem, recent: Recent): Promise<Problem> {
  const { library, origin, world, neighbours } = problem;
  const { width } = library.schema;
  const rows = library.nearest(origin, Math.ceil(Math.min(TARGETS.frames, TARGETS.values / origin.length)));
  const frame = origin.slice();
  const frames = { count: rows.length, frameAt: (i: number) => library.frame(rows[i].row, frame) };
  const { y } = await modelOf(problem).latent.encode(frames);
  const labels = new Float64Array(library.count * width).fill(NaN);
  rows.forEach(({ row }, i) => labels.set(y.subarray(i * width, (i + 1) * width), row * width));
  return {
    ...problem,
    neighbours: new Neighbours(library, problem, neighbours.reach, labels),
    // An observation that the user gave has no past to follow on from.
    world: recent.step === undefined ? world : worldOf([continuity(problem, recent), world]),
  };
}

function continuity({ library, origin }: Problem, { frames }: Recent): Knowledge {
  const [canvas, last] = [new Canvas(origin), frames.at(-1)];
  return {
    allows(edit) {
      const frame = canvas.show(edit);
      if (!last) return couldBegin(library, frame);
      const isOdd = oddMoves(library, last, frame).some((at) => edit.at.includes(at));
      return !isOdd && comesAndGoesAsUsual(library, [last, frame], [last, origin]);
    },
  };
}
