// Sources of the world that can only say yes or no: an adapter's rules, and the user's own predicate.
// A query that fails such a test itself cannot be held to it.

import type { Frame } from "@elsewise/gym";
import { Canvas } from "../library/edit.ts";
import type { WorldSource } from "./world.ts";

/** For a quick test in this process. */
export function ruleSource(holds: (frame: Frame) => boolean): WorldSource {
  return ({ origin }) => {
    const canvas = new Canvas(origin);
    return holds(origin) ? { allows: (edit) => holds(canvas.show(edit)) } : undefined;
  };
}

/** For a test of many frames at once, which may run elsewhere. */
export function predicateSource(hold: (frames: Frame[]) => boolean[] | Promise<boolean[]>): WorldSource {
  return async ({ origin }) => {
    const canvas = new Canvas(origin);
    const [holdsForOrigin] = await hold([origin]);
    if (!holdsForOrigin) return undefined;
    return {
      async review(edits) {
        const held = await hold(edits.map(({ edit }) => canvas.show(edit).slice()));
        return edits.map(({ edit }, i) => (held[i] ? edit : undefined));
      },
    };
  };
}
