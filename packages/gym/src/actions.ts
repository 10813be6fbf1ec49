// What an action space means for the agent's outputs.

import { layoutOf } from "./layout.ts";
import type { Space } from "./space.ts";

export interface ActionShape {
  /** For discrete actions: how many choices each factor has. Logits and masks hold the factors side by side. */
  factors?: number[];
  /** For discrete actions: the value of each factor's first choice. */
  starts?: number[];
  /** For continuous actions: the width of each dimension's bounds, infinite when it has none. */
  ranges?: number[];
}

/** Empty for a space that mixes discrete and continuous parts. */
export function actionShapeOf(space: Space): ActionShape {
  switch (space.type) {
    case "Discrete":
      return { factors: [space.n], starts: [space.start ?? 0] };
    case "MultiDiscrete":
      return { factors: space.nvec, starts: space.start ?? space.nvec.map(() => 0) };
    case "MultiBinary": {
      const { size } = layoutOf(space);
      return { factors: Array<number>(size).fill(2), starts: Array<number>(size).fill(0) };
    }
    case "Box": {
      const bound = (side: typeof space.low, i: number): number | null | undefined =>
        Array.isArray(side) ? side[i] : side;
      const range = (i: number): number => (bound(space.high, i) ?? Infinity) - (bound(space.low, i) ?? -Infinity);
      return { ranges: Array.from({ length: layoutOf(space).size }, (_, i) => range(i)) };
    }
    default: {
      const parts = (space.type === "Dict" ? space.entries.map(([, inner]) => inner) : space.spaces).map(actionShapeOf);
      const joined = (key: keyof ActionShape): number[] => parts.flatMap((part) => part[key] ?? []);
      if (parts.every((part) => part.factors)) return { factors: joined("factors"), starts: joined("starts") };
      return parts.every((part) => part.ranges) ? { ranges: joined("ranges") } : {};
    }
  }
}

/** For each factor or dimension: the names of its choices and, among several, its own name where it was given one. */
export function actionNamesOf(space: Space | undefined): { title?: string; labels?: Record<string, string> }[] {
  const features = space ? layoutOf(space).leaves.flatMap((leaf) => leaf.features) : [];
  return features.map(({ name, labels }) => ({
    ...(features.length > 1 && !/^(feature )?\d+$|\[\d+\]$/.test(name) && { title: name }),
    ...(labels && { labels }),
  }));
}
