// Recorded screens that would be near the origin, if the agent steered its own things to where the origin has them.

import type { Frame } from "@elsewise/gym";
import type { Library } from "../../library/library.ts";
import { odiff } from "../../library/odiff.ts";
import type { Steerable } from "../editor.ts";
import { recordedIn } from "./histories.ts";
import { footageOf, odiffBetween, placeIn } from "./motion.ts";
import type { Catalogue } from "./rules.ts";

interface Candidate extends Steerable {
  /** The odiff that steering would remove. */
  steering: number;
  slack: number;
}

const COMPARED = 256;
/** Steering may use up a row's slack, so up to this much of it is worth as much odiff. */
const SLACK_WANTED = 0.5;
/** Among rows that are otherwise alike, less steering is better: this share of its odiff counts. */
const STEERING_SHARE = 0.05;

export function steerableRows(
  library: Library,
  catalogue: Catalogue,
  origin: Frame,
  slackOf: (row: number) => number,
): Steerable[] {
  const { motions, steered, play } = recordedIn(library, catalogue);
  const own = footageOf(catalogue, [catalogue.sceneOf(origin)]);
  const found: Candidate[] = [];
  for (const [scene, row] of catalogue.paths.rows.entries()) {
    const slack = slackOf(row);
    // Moving a thing that something is meeting would change more than its place.
    if (!(slack >= 0) || play.obscurity[scene] > 0 || steered.some((sort) => play.pinned[sort][scene])) continue;
    let [left, steering] = [0, 0];
    motions.forEach((motion, sort) => {
      const gap = odiffBetween(motion, placeIn(own, sort, 0), placeIn(play, sort, scene));
      if (steered.includes(sort)) steering += gap;
      else left += gap;
    });
    if (steering > 0) found.push({ row, left, steering, slack });
  }

  // The places of things say nothing of the scenery, such as a score, so the likeliest are compared pixel by pixel.
  const likeliest = found.sort(byPromise).slice(0, COMPARED);
  const frame = origin.slice();
  for (const one of likeliest)
    one.left = Math.max(one.left, odiff(library.metric, origin, library.frame(one.row, frame)) - one.steering);
  return likeliest.sort(byPromise);
}

function byPromise(a: Candidate, b: Candidate): number {
  const rankOf = ({ left, steering, slack }: Candidate): number =>
    left + STEERING_SHARE * steering - Math.min(slack, SLACK_WANTED);
  return rankOf(a) - rankOf(b);
}
