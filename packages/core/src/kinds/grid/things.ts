// Reads a grid as things: which layers say what is in a cell, what it is called, and which one is the player.

import { colourIn, type Frame, isFine } from "@elsewise/gym";
import { nounOf, singular, spaced } from "../../english/grammar.ts";
import { isUnnamed, type SpatialLeaf, valueAt } from "../spatial/cells.ts";

const PLAYER = /^(the )?(player|agent|self|avatar|hero|ego)( position| location)?$/i;
export const EMPTY = /^(empty|none|nothing|background|floor)$/i;
export const UNSEEN = /^unseen\b/i;

/** One way for a cell to hold a thing: a binary layer, or all the labelled categorical layers together. */
export interface Population {
  layers: number[];
  binary: boolean;
  /** Whether neighbouring cells of one name are one thing, as a unit is on a fine map. */
  bodies: boolean;
  nameAt(frame: Frame, cell: number): string | undefined;
  isPlayerAt(frame: Frame, cell: number): boolean;
}

/** Users often send binary layers as floats or bytes, so the frames at hand decide which layers are binary. */
export function populationsOf(leaf: SpatialLeaf, frames: readonly Frame[]): Population[] {
  const { features } = leaf;
  const layers = features.map((_, layer) => layer);
  const holdsBits = (layer: number): boolean => frames.every((frame) => isBinary(leaf, frame, layer));
  // The older frames of a stack have the same labels, but what is in a cell is what is there now.
  const labelled = layers.filter((layer) => features[layer].labels && !features[layer].age);
  const naming =
    labelled.length > 0 || leaf.dtype === "bool"
      ? labelled
      : layers.filter((layer) => features[layer].categorical && !holdsBits(layer)).slice(0, 1);
  const binary = layers.filter((layer) => {
    const { words, categorical } = features[layer];
    if (naming.includes(layer)) return false;
    return (
      leaf.dtype === "bool" || words?.player || ((words?.thing || categorical || !naming.length) && holdsBits(layer))
    );
  });
  return [...binary.map((layer) => ofLayer(leaf, layer)), ...(naming.length > 0 ? [ofCategories(leaf, naming)] : [])];
}

/** The player's cell, when exactly one cell holds it. */
export function playerIn(leaf: SpatialLeaf, populations: readonly Population[], frame: Frame): number | undefined {
  const fixed = leaf.features.find(({ words }) => words?.playerAt)?.words?.playerAt;
  if (fixed) return fixed[0] * leaf.grid.width + fixed[1];
  let found: number | undefined;
  for (const { isPlayerAt } of populations) {
    if (isPlayerAt === never) continue;
    for (let cell = 0, count = leaf.grid.height * leaf.grid.width; cell < count; cell++) {
      if (!isPlayerAt(frame, cell)) continue;
      if (found !== undefined) return undefined;
      found = cell;
    }
  }
  return found;
}

const never = (): boolean => false;

function isBinary(leaf: SpatialLeaf, frame: Frame, layer: number): boolean {
  const { height, width, cellStride, layerOffsets } = leaf.grid;
  const start = leaf.offset + layerOffsets[layer];
  for (let i = start, end = start + height * width * cellStride; i < end; i += cellStride) {
    if (frame[i] !== 0 && frame[i] !== 1) return false;
  }
  return true;
}

function ofLayer(leaf: SpatialLeaf, layer: number): Population {
  const { name, words } = leaf.features[layer];
  const noun = words?.thing ?? (isUnnamed(leaf, layer) ? `object in ${name}` : singular(spaced(name)));
  const holds = (frame: Frame, cell: number): boolean => valueAt(leaf, frame, cell, layer) !== 0;
  return {
    layers: [layer],
    binary: true,
    bodies: false,
    nameAt: (frame, cell) => (holds(frame, cell) ? noun : undefined),
    isPlayerAt: (words?.player ?? PLAYER.test(noun)) ? holds : never,
  };
}

function ofCategories(leaf: SpatialLeaf, layers: number[]): Population {
  const parts = layers
    .map((layer) => {
      const { name, labels = {}, words } = leaf.features[layer];
      const idOf = (pattern: RegExp): number => Number(Object.keys(labels).find((id) => pattern.test(labels[id])));
      const of = isUnnamed(leaf, layer) ? "category" : spaced(name);
      const player = words?.playerId ?? (layers.length === 1 || !words?.adjective ? idOf(PLAYER) : NaN);
      const adjective = words?.adjective === true;
      // A first colour is a colour like any other, where a first state, such as "open", goes without saying.
      const empty = idOf(EMPTY) || (adjective && colourIn(labels[0] ?? "") ? NaN : 0);
      return { layer, labels, of, player, empty, adjective };
    })
    // A first layer tends to give the noun, and later ones to narrow it down: "green ball".
    .sort((a, b) => Number(b.adjective) - Number(a.adjective) || (a.adjective ? 0 : b.layer - a.layer));
  const hasNoun = parts.some(({ adjective }) => !adjective);
  const players = parts.filter(({ player }) => !Number.isNaN(player));
  return {
    layers,
    binary: false,
    bodies: isFine(leaf.grid),
    nameAt(frame, cell) {
      let [known, unknown, filled, named] = ["", "", false, false];
      for (const { layer, labels, of, empty, adjective } of parts) {
        const id = valueAt(leaf, frame, cell, layer);
        if (id === empty) continue;
        if (UNSEEN.test(labels[id] ?? "")) return labels[id];
        filled ||= !adjective || !hasNoun;
        named ||= !adjective && id in labels;
        if (!(id in labels)) unknown += ` of ${of} ${id}`;
        else if (!known.endsWith(` ${nounOf(labels[id])}`)) known += ` ${nounOf(labels[id])}`;
      }
      return filled ? `${known}${named ? "" : " object"}${unknown}`.slice(1) : undefined;
    },
    isPlayerAt:
      players.length === 0
        ? never
        : (frame, cell) => players.some(({ layer, player }) => valueAt(leaf, frame, cell, layer) === player),
  };
}
