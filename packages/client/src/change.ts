// One difference between an observation and its counterfactual, as a person would name it.

interface Tested {
  /** The goals still hold with it undone. It only keeps the scene possible, and is no part of the reason. */
  incidental?: true;
}

/** An element of a vector took another value. */
export interface FeatureChange extends Tested {
  kind: "feature";
  name: string;
  /** It is derived from other features, and moved with them. This one moved it most, and stands for it in the reason. */
  follows?: string;
  from: number;
  to: number;
}

/** A thing on a grid appeared, vanished or moved, or a region's values were altered. */
export interface GridChange extends Tested {
  kind: "appear" | "vanish" | "move" | "alter";
  /** The thing, or the layer. */
  name: string;
  /** The leaf of the observation that holds the grid. Empty when the observation is one array. */
  part: string;
  /** `[row, column]` before and after. */
  from?: [number, number];
  to?: [number, number];
  /** How many cells it covers. `from` and `to` are their centre. */
  cells: number;
  /** The thing is the player. */
  player?: true;
  /** `[rows down, columns right]` from the player, each in its own scene, where there is a player. */
  from_player?: [number, number];
  to_player?: [number, number];
  /** On a screen: the thing's centre in each frame, oldest first, or `null` where it is not to be seen. */
  from_path?: ([number, number] | null)[];
  to_path?: ([number, number] | null)[];
  /** On a screen: its name alone may not tell which thing is meant. */
  one_of_several?: true;
  /** For `alter`: the thing that took its place. */
  becomes?: string;
  /** For `alter`: the layer whose values changed, and their mean before and after. It is `name` for a bare region. */
  layer?: string;
  values?: [number, number];
}

export type Change = FeatureChange | GridChange;
