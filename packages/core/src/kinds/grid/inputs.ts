// A grid's inputs: each kind of thing, and each layer that says something more of the things.

import type { Frame, Leaf } from "@elsewise/gym";
import { definite, nounOf } from "../../english/grammar.ts";
import type { Input } from "../inputs.ts";
import { framesIn } from "../sequence/stack.ts";
import { isUnnamed, spatial, type SpatialLeaf, valueAt } from "../spatial/cells.ts";
import { EMPTY, populationsOf, UNSEEN } from "./things.ts";

const MOST_THINGS = 32;
/** A thing that fills less of the grid than this stands on the floor, and is not the floor. */
const RARE_SHARE = 0.05;

export function gridInputs(given: Leaf, index: number, frames: readonly Frame[]): Input[] {
  const leaf = spatial(given);
  const stack = framesIn(leaf);
  const newest = stack[stack.length - 1];
  const populations = populationsOf(leaf, frames);
  const naming = populations.find(({ binary }) => !binary)?.layers ?? [];
  const noun = naming.find((layer) => !leaf.features[layer].words?.adjective) ?? naming[0];

  return newest.flatMap((layer, rank): Input[] => {
    const { name, labels, words } = leaf.features[layer];
    const features = stack.flatMap((frame) => frame[rank] ?? []);
    if (!features.includes(noun)) {
      const phrase = words?.thing ? `the ${words.thing}` : isUnnamed(leaf, layer) ? name : `${definite(name)} layer`;
      return [{ name: words?.thing ?? name, phrase, leaf: index, features }];
    }
    // A thing takes its colour and state with it. A binary layer is a thing of its own.
    const ranks = [...newest.keys()].filter(
      (i) => !populations.some((one) => one.binary && one.layers[0] === newest[i]),
    );
    const whole = stack.flatMap((frame) => ranks.map((i) => frame[i]));
    const counts = countsOf(leaf, layer, frames);
    const ids = [...counts.keys()].sort((a, b) => (counts.get(b) ?? 0) - (counts.get(a) ?? 0));
    const empty = ids.find((id) => EMPTY.test(labels?.[id] ?? "")) ?? floorOf(leaf, layer, frames, counts) ?? ids[0];
    const things = ids.filter((id) => id !== empty && !UNSEEN.test(labels?.[id] ?? ""));
    return things.slice(0, MOST_THINGS).map((id) => {
      const of = isUnnamed(leaf, layer) ? "category" : name;
      const called = labels?.[id] === undefined ? `object of ${of} ${id}` : nounOf(labels[id]);
      const thing = { depth: ranks.length, layer: ranks.indexOf(rank), id, empty };
      return { name: called, phrase: `the ${called}`, leaf: index, features: whole, thing };
    });
  });
}

function countsOf(leaf: SpatialLeaf, layer: number, frames: readonly Frame[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const frame of frames) {
    for (let cell = 0; cell < leaf.grid.height * leaf.grid.width; cell++) {
      const id = valueAt(leaf, frame, cell, layer);
      counts.set(id, (counts.get(id) ?? 0) + 1);
    }
  }
  return counts;
}

/** The lowest id that rare things often stand beside. The commonest may be a wall, or what is out of sight. */
function floorOf(
  leaf: SpatialLeaf,
  layer: number,
  frames: readonly Frame[],
  counts: Map<number, number>,
): number | undefined {
  const { height, width } = leaf.grid;
  const isRare = (id: number): boolean => (counts.get(id) ?? 0) < RARE_SHARE * frames.length * height * width;
  const votes = new Map<number, number>();
  const vote = (a: number, b: number): void => {
    const common = isRare(a) ? b : a;
    if (isRare(a) !== isRare(b)) votes.set(common, (votes.get(common) ?? 0) + 1);
  };
  for (const frame of frames) {
    const idAt = (cell: number): number => valueAt(leaf, frame, cell, layer);
    for (let cell = 0; cell < height * width; cell++) {
      if (cell % width > 0) vote(idAt(cell), idAt(cell - 1));
      if (cell >= width) vote(idAt(cell), idAt(cell - width));
    }
  }
  const most = Math.max(...votes.values());
  return [...votes.keys()].sort((a, b) => a - b).find((id) => 2 * (votes.get(id) ?? 0) >= most);
}
