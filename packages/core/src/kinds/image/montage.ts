// One frame of a changed past: the episode's own scenery, with the moving things of other scenes.

import type { Frame } from "@elsewise/gym";
import { isSeen, type Motion, type Place, placeIn, reachOf } from "./motion.ts";
import { type Play, wholePlace } from "./play.ts";
import type { Catalogue } from "./rules.ts";
import { gapBetween } from "./things.ts";
import { latestOf, type Scene, type Track, without } from "./tracks.ts";

/** A scene, and its number in some play. */
export interface Shot {
  tracks: Scene;
  play: Play;
  scene: number;
}

/** `sliders` take the place of their sorts. Nothing, if a lent thing is by scenery that only one of the two has. */
export function montageOf(
  catalogue: Catalogue,
  motions: Motion[],
  frame: Frame,
  [own, lent]: [Shot, Shot],
  sliders: Scene,
): Frame | undefined {
  const [gone, taken] = [own, lent].map((shot) => movingIn(catalogue, motions, shot));
  const come = [...taken.filter(({ sort }) => !sliders.some((slider) => slider.sort === sort)), ...sliders];
  const [scenery, theirs] = [without(own.tracks, gone), without(lent.tracks, taken)];
  const unshared = [...without(scenery, theirs), ...without(theirs, scenery)];
  const touches = (a: Track, b: Track): boolean => gapBetween(latestOf(a), latestOf(b)) <= 0;
  if (come.some((track) => unshared.some((other) => touches(track, other)))) return undefined;

  const { leaf, background, positions } = catalogue.screen;
  const result = frame.slice();
  for (const track of gone) {
    for (const element of latestOf(track).elements)
      result[leaf.offset + positions[0][element]] = background[positions[0][element]];
  }
  for (const { elements, values } of come.map(latestOf))
    elements.forEach((element, i) => (result[leaf.offset + positions[0][element]] = values[i]));
  return result;
}

/** The free things, and whatever has no sort of its own near where one of them is hidden. */
function movingIn({ isFree }: Catalogue, motions: Motion[], { tracks, play, scene }: Shot): Scene {
  const hides = (track: Track, motion: Motion, sort: number): boolean => {
    if (isSeen(placeIn(play, sort, scene))) return false;
    const { y, x, top, bottom, left, right } = latestOf(track);
    const piece = { height: bottom - top + 1, width: right - left + 1, speed: [0, 0] as Place };
    return wholePlace(play, sort, scene).every(
      (at, axis) => Math.abs(at - [y, x][axis]) <= reachOf(motion, piece, axis),
    );
  };
  return tracks.filter((track) => isFree(track) || motions.some((motion, sort) => hides(track, motion, sort)));
}
