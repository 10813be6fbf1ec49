// What the recording says is possible for the elements outside grids.

import type { DType, Frame, Random } from "@elsewise/gym";
import type { Library } from "../../library/library.ts";
import type { FeatureProfile } from "../../library/profile.ts";
import { gapOf, gapSamples } from "./neighbours.ts";
import { type Relation, relationsOf } from "./relations.ts";

export interface VectorRules {
  /** Over the elements in the order of `Library.vector`. */
  relations: Relation[];
  /** An edit must end within this odiff of a recorded frame. */
  reach: number;
}

export interface Element extends FeatureProfile {
  position: number;
  dtype: DType;
  categorical: boolean;
  /** The recorded range, or one if there is none. */
  width: number;
}

/** `reach` is the distance within which this share of real frames have a frame of another episode. */
const REACH_SHARE = 0.985;

export function elementsOf({ layout, cases }: Library): Element[] {
  return layout.leaves.flatMap(({ grid, features, offset, dtype }, leaf) =>
    (grid ? [] : features).map(({ categorical }, i) => {
      const { low, high, mean, deviation, whole, levels } = cases.profile[leaf][i];
      return {
        low,
        high,
        mean,
        deviation,
        whole,
        levels,
        position: offset + i,
        dtype,
        categorical,
        width: high - low || 1,
      };
    }),
  );
}

/** Writes the elements, scaled to [0, 1], into `u`. */
export function scaled(elements: Element[], frame: Frame, u: Float64Array): Float64Array {
  for (let i = 0; i < elements.length; i++) u[i] = (frame[elements[i].position] - elements[i].low) / elements[i].width;
  return u;
}

export function learnVectorRules(library: Library, random: Random): VectorRules {
  const elements = elementsOf(library);
  const { count, cases } = library;
  const [frame, u] = [library.frame(0), new Float64Array(elements.length)];
  const indices = (keep: (element: Element) => boolean): number[] =>
    [...elements.keys()].filter((i) => keep(elements[i]));
  // Arithmetic on the ids of three or more categories means nothing.
  const varying = indices(({ low, high, categorical, levels }) => low < high && (!categorical || levels?.length === 2));
  const binary = new Set(indices(({ levels }) => levels?.length === 2));
  const relations = relationsOf(count, (row) => scaled(elements, library.frame(row, frame), u), varying, binary);

  const samples = gapSamples(library);
  const gaps = Float64Array.from({ length: samples }, () => {
    const row = random.integer(count);
    const filter = { row: (other: number) => cases.groups[other] !== cases.groups[row] };
    return gapOf(library, library.frame(row, frame), filter);
  }).sort();
  return { relations, reach: gaps[Math.floor(REACH_SHARE * gaps.length)] };
}
