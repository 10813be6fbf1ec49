// For an agent with memory, a changed present must follow on from the observation that it has just seen.

import type { Frame } from "@elsewise/gym";
import { couldBegin, oddMoves } from "../kinds/sequence/steps.ts";
import { Canvas } from "../library/edit.ts";
import type { Library } from "../library/library.ts";
import type { Knowledge } from "./world.ts";

/** Without a `last` observation, the origin begins an episode. */
export function continuity(library: Library, last: Frame | undefined, origin: Frame): Knowledge {
  const canvas = new Canvas(origin);
  return {
    allows(edit) {
      const frame = canvas.show(edit);
      return last ? !oddMoves(library, last, frame).some((at) => edit.at.includes(at)) : couldBegin(library, frame);
    },
  };
}
