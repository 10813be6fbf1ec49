// Chooses the model's parts and sizes from the recording, so that the user tunes nothing.

import { isSparse, type SparseLeaf } from "../library/frames.ts";
import { type LabelSchema, widthOf } from "../library/labels.ts";
import type { Library } from "../library/library.ts";
import { featuresOf } from "../library/profile.ts";
import type { CellsDesign } from "../kinds/grid/autoencoder.ts";
import { classChannels, codingsOf } from "../kinds/channels.ts";
import type { LabelScales } from "./heads.ts";
import type { Sizes } from "../kinds/autoencoder.ts";
import type { PatchesDesign } from "../kinds/spatial/patches.ts";
import type { VectorDesign } from "../kinds/vector/autoencoder.ts";

export type PartDesign = VectorDesign | CellsDesign | PatchesDesign;

export interface Design extends Sizes, LabelScales {
  parts: PartDesign[];
  schema: LabelSchema;
}

/** Past these, a grid's embedding tables outgrow its convolutions. */
const MOST_SLOTS = 6144;
const MOST_THINGS = 64;
const MOST_PAIRED_THINGS = 12;
const MOST_OFFSETS = 8192;

export function designOf(library: Library): Design {
  const { layout, cases } = library;
  const described = layout.leaves.map(({ features }, i) =>
    features.map(({ categorical }, j) => ({ categorical, profile: cases.profile[i][j] })),
  );
  const parts: PartDesign[] = [];
  layout.leaves.forEach(({ grid }, leaf) => {
    if (!grid) return;
    const stored = cases.frames.leaves[leaf];
    const cells = isSparse(stored) ? cellsDesignOf(library, leaf, stored) : undefined;
    const codings = codingsOf(described[leaf]);
    if (cells || classChannels(codings).length > 0) parts.push(cells ?? { kind: "patches", leaf, codings });
  });
  const codings = codingsOf(described.filter((_, i) => !layout.leaves[i].grid).flat());
  const channels = classChannels(codings).length;
  if (channels > 0) parts.unshift({ kind: "vector", positions: library.vector, codings });
  // Nothing has varied so far, but a network needs an input.
  if (parts.length === 0) {
    parts.push({ kind: "vector", positions: [0], codings: [{ channel: 0, base: library.frame(0)[0], scale: 1 }] });
  }

  const needs = parts.map((part) =>
    part.kind === "vector" ? 2 * channels || 1 : part.kind === "cells" ? 20 * part.things : 0,
  );
  const shared = Math.min(192, 16 * Math.ceil(needs.reduce((sum, need) => sum + need, 0) / 16));
  const hidden = shared > 32 || parts.some(({ kind }) => kind === "patches") ? 128 : shared > 16 ? 96 : 64;
  return { parts, shared, hidden, schema: library.schema, ...labelScalesOf(library) };
}

function cellsDesignOf(library: Library, leaf: number, stored: SparseLeaf): CellsDesign | undefined {
  const { grid, features } = library.layout.leaves[leaf];
  const profiles = library.cases.profile[leaf];
  if (!grid || !profiles.every(({ levels }) => levels)) return undefined;

  const layerOf = featuresOf(library.layout, library.layout.leaves[leaf]);
  const tallies = features.map(() => new Map<number, { rows: number; lastRow: number; repeats: number }>());
  let most = 0;
  for (let row = 0; row < library.count; row++) {
    most = Math.max(most, stored.starts[row + 1] - stored.starts[row]);
    for (let j = stored.starts[row]; j < stored.starts[row + 1]; j++) {
      const layer = tallies[layerOf[stored.positions[j]]];
      const tally = layer.get(stored.values[j]) ?? { rows: 0, lastRow: -1, repeats: 0 };
      if (tally.lastRow < 0) layer.set(stored.values[j], tally);
      tally[tally.lastRow === row ? "repeats" : "rows"]++;
      tally.lastRow = row;
    }
  }
  const found = tallies.flatMap((layer, i) =>
    [...layer].sort(([a], [b]) => a - b).map(([value, tally]) => ({ layer: i, value, ...tally })),
  );
  const single = found.filter(({ rows, repeats }) => repeats === 0 && rows >= 0.9 * library.count);
  const anchor = found.length > 1 ? single.toSorted((a, b) => b.rows - a.rows)[0] : undefined;
  const kinds = (anchor ? [anchor, ...found.filter((kind) => kind !== anchor)] : found).map(({ layer, value }) => ({
    layer,
    value,
  }));
  // An edit may add a thing to the fullest frame.
  const things = most + 1;
  const cells = grid.height * grid.width;
  const slots = kinds.length * cells;
  if (kinds.length === 0 || slots > MOST_SLOTS || things > Math.min(MOST_THINGS, slots - cells || cells))
    return undefined;
  const pairable = things <= MOST_PAIRED_THINGS && 4 * slots * kinds.length <= MOST_OFFSETS;
  const relativeTo = anchor ? "anchor" : pairable ? "each other" : "nothing";
  return { kind: "cells", leaf, kinds, relativeTo, things, background: Float64Array.from(stored.background) };
}

/** Numeric outcomes go to [−1, 1]. The scores of one outcome's classes share a scale, so that they stay comparable. */
function labelScalesOf({ schema, cases: { labels } }: Library): LabelScales {
  const scales: LabelScales = { centres: [], scales: [] };
  for (const label of schema.outcomes) {
    let [centre, scale] = [(label.low + label.high) / 2, (label.high - label.low) / 2];
    if (label.classes) {
      let [squares, count] = [0, 0];
      for (let at = label.column; at < labels.length; at += schema.width) {
        for (let i = at; i < at + widthOf(label) && !Number.isNaN(labels[i]); i++, count++) squares += labels[i] ** 2;
      }
      [centre, scale] = [0, Math.sqrt(squares / count)];
    }
    scales.centres.push(...Array<number>(widthOf(label)).fill(centre));
    scales.scales.push(...Array<number>(widthOf(label)).fill(scale || 1));
  }
  return scales;
}
