// The elements outside grids, each with what the recording says of it.

import type { DType, Frame } from "@elsewise/gym";
import type { Library } from "../../library/library.ts";
import type { FeatureProfile } from "../../library/profile.ts";

export interface Element extends FeatureProfile {
  position: number;
  dtype: DType;
  categorical: boolean;
  /** The recorded range, or one if there is none. */
  width: number;
}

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
