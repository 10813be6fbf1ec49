// RUN/fingerprints.json: a few of the agent's weights at moments of its training. A model that is loaded from a
// checkpoint lies on that trail, and another seed's does not.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { writeAtomically } from "./files.ts";

const FINGERPRINTS = "fingerprints.json";
const MOST_FINGERPRINTS = 64;
/** How much nearer to the trail a resumed model is than to the trail's start, or to weights that are all zero. */
const NEARNESS = 0.5;

const trailSchema = z.object({ trail: z.array(z.array(z.number())), moved: z.boolean() });
/** `moved`: the weights have changed since the latest agent joined. */
export type Trail = z.infer<typeof trailSchema>;

/** A run with no such file, or a damaged one, is resumed only when the user says so. */
export function readTrail(folder: string): Promise<Trail> {
  return readFile(join(folder, FINGERPRINTS), "utf8")
    .then((text) => trailSchema.parse(JSON.parse(text)))
    .catch(() => ({ trail: [], moved: false }));
}

export function writeTrail(folder: string, trail: Trail): Promise<void> {
  return writeAtomically(join(folder, FINGERPRINTS), JSON.stringify(trail));
}

/** Adds a fingerprint. When there are too many, the one whose neighbours are closest together goes. */
export function extend({ trail, moved }: Trail, fingerprint: number[]): Trail {
  const last = trail.at(-1);
  if (last && distance(last, fingerprint) === 0) return { trail, moved };
  const longer = [...trail, fingerprint];
  if (longer.length > MOST_FINGERPRINTS) {
    const gaps = longer.slice(2).map((after, i) => distance(longer[i], after));
    longer.splice(1 + gaps.indexOf(Math.min(...gaps)), 1);
  }
  return { trail: longer, moved: last !== undefined };
}

/**
 * How far a model is from the trail if it was resumed from it, and otherwise undefined. Training from the same start
 * again makes another agent. While a run is live, only its very latest weights resume it, and only once: two
 * trainings from one checkpoint at the same time are two agents.
 */
export function resumption({ trail, moved }: Trail, fingerprint: number[], isLive: boolean): number | undefined {
  const distances = trail.map((earlier) => distance(earlier, fingerprint));
  const nearest = Math.min(...distances.slice(isLive ? -1 : 0));
  if (isLive && (!moved || nearest > Math.min(...distances))) return undefined;
  // Tables that all start from zeros are not one agent.
  if (distances.at(-1) === 0 && fingerprint.some(Boolean)) return 0;
  return nearest < NEARNESS * Math.min(distances[0], Math.hypot(...fingerprint)) ? nearest : undefined;
}

function distance(a: number[], b: number[]): number {
  return a.length === b.length ? Math.hypot(...a.map((weight, i) => weight - b[i])) : Infinity;
}
