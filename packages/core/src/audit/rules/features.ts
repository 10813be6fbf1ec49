// What a rule may speak of: each element of a vector, where each kind of thing is on a grid, and each ninth of a screen.

import { type Columns, type Feature, frameAt, type Layout, type Leaf } from "@elsewise/gym";
import { describerOf, lookoutOf, type Phrase } from "../../analysis/why-not/predicates.ts";
import { isSpatial, type SpatialLeaf } from "../../kinds/spatial/cells.ts";
import { asDrawn, region } from "../../kinds/spatial/places.ts";

export interface RuleFeature extends Pick<Feature, "name" | "categorical" | "labels"> {
  /** It is 1 where this is true of the observation, and else 0. */
  phrase?: Phrase;
  /** It is this element of the observation, as it stands. */
  element?: { leaf: number; index: number };
}

/** For each feature, its value in every row. */
export type Table = Float64Array[];

export interface Features {
  list: RuleFeature[];
  read(observations: Columns, count: number): Table;
}

/** So many observations show which things a grid holds. */
const SURVEYED = 500;

/** `observations` are recorded ones. */
export function featuresOf(layout: Layout, observations: Columns, count: number): Features {
  const parts = layout.leaves.map((leaf, i) => {
    if (!isSpatial(leaf)) return ofVector(leaf, i);
    return ofThings(layout, leaf, observations, count) ?? ofScreen(leaf, i, layout.leaves.length > 1);
  });
  return {
    list: parts.flatMap(({ list }) => list),
    read: (columns, rows) => parts.flatMap(({ read }) => read(columns, rows)),
  };
}

export function rowsOfTable(table: Table, rows: readonly number[]): Table {
  return table.map((column) => Float64Array.from(rows, (row) => column[row]));
}

function ofVector({ features, size, dtype }: Leaf, leaf: number): Features {
  return {
    list: features.map(({ name, categorical, labels }, index) => ({
      ...{ name, categorical, element: { leaf, index } },
      labels: labels ?? (dtype === "bool" ? { 0: "off", 1: "on" } : undefined),
    })),
    read: (observations, count) =>
      features.map((_, index) => new Float64Array(count).map((_, row) => observations[leaf][row * size + index])),
  };
}

function ofThings(layout: Layout, leaf: SpatialLeaf, recorded: Columns, rows: number): Features | undefined {
  const surveyed = Math.min(rows, SURVEYED);
  const frames = Array.from({ length: surveyed }, (_, i) =>
    frameAt(layout, recorded, Math.floor((i * rows) / surveyed)),
  );
  if (!lookoutOf(leaf, frames)) return undefined;
  const describe = describerOf({ ...layout, leaves: [leaf] }, frames);
  const phrases = [...new Set(frames.flatMap(describe))];
  const places = new Map(phrases.map((phrase, i) => [phrase, i]));
  const prefix = layout.leaves.filter(isSpatial).length > 1 ? `${leaf.name}: ` : "";
  const frame = new Float64Array(layout.size);
  return {
    list: phrases.map((phrase) => ({ name: prefix + phrase.text, categorical: true, phrase })),
    read(observations, count) {
      const table = phrases.map(() => new Float64Array(count));
      for (let row = 0; row < count; row++) {
        for (const phrase of describe(frameAt(layout, observations, row, frame))) {
          const place = places.get(phrase);
          if (place !== undefined) table[place][row] = 1;
        }
      }
      return table;
    },
  };
}

/** The mean of the newest frame's layers over each ninth. */
function ofScreen(leaf: SpatialLeaf, index: number, qualified: boolean): Features {
  const { height, width, cellStride, layerOffsets } = leaf.grid;
  const newest = layerOffsets.filter((_, layer) => !leaf.features[layer].age);
  const drawn = asDrawn(leaf);
  const ninths = new Map<string, number[]>();
  for (let cell = 0; cell < height * width; cell++) {
    const place = region(drawn.grid, drawn.cell([Math.floor(cell / width), cell % width]));
    if (!ninths.has(place)) ninths.set(place, []);
    ninths.get(place)?.push(...newest.map((offset) => offset + cell * cellStride));
  }
  return {
    list: [...ninths.keys()].map((place) => ({ name: `brightness${qualified ? ` of ${leaf.name}` : ""} ${place}` })),
    read: (observations, count) =>
      [...ninths.values()].map((elements) =>
        new Float64Array(count).map((_, row) => {
          let sum = 0;
          for (const element of elements) sum += observations[index][row * leaf.size + element];
          return sum / elements.length;
        }),
      ),
  };
}
