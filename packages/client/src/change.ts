// One difference between an observation and its counterfactual, as a person would name it.

/** An element of a vector took another value. */
export interface FeatureChange {
  kind: "feature";
  name: string;
  from: number;
  to: number;
}

/** A thing on a grid appeared, vanished or moved, or a region's values were altered. */
export interface GridChange {
  kind: "appear" | "vanish" | "move" | "alter";
  /** The thing, or the layer. */
  name: string;
  /** The leaf of the observation that holds the grid. Empty when the observation is one array. */
  part: string;
  /** `[row, column]` before and after. */
  from?: [number, number];
  to?: [number, number];
  /** How many cells it covers. */
  cells: number;
}

export type Change = FeatureChange | GridChange;
