// Gymnasium's spaces as plain data: the same objects go on the wire and into run.json.

import type { DType } from "./dtype.ts";
import type { Feature } from "./vocabulary.ts";

/** Where the layers of a spatial array are. */
export type Channels = "first" | "last";

export interface Box {
  type: "Box";
  shape: number[];
  dtype: DType;
  /** One bound for all elements, or one each; `null` is unbounded. Scales come from data, never from these. */
  low?: number | null | (number | null)[];
  high?: number | null | (number | null)[];
  channels?: Channels;
  /** One for each element of a vector, or for each layer of a grid. */
  features?: Feature[];
}

export interface Discrete {
  type: "Discrete";
  n: number;
  start?: number;
  /** At most one. */
  features?: Feature[];
}

export interface MultiDiscrete {
  type: "MultiDiscrete";
  /** In row-major order. */
  nvec: number[];
  start?: number[];
  /** Defaults to `[nvec.length]`. */
  shape?: number[];
  channels?: Channels;
  features?: Feature[];
}

export interface MultiBinary {
  type: "MultiBinary";
  shape: number[];
  channels?: Channels;
  features?: Feature[];
}

export interface Dict {
  type: "Dict";
  /** A list, because JavaScript objects reorder keys that look like integers. */
  entries: [string, Space][];
}

export interface Tuple {
  type: "Tuple";
  spaces: Space[];
}

export type LeafSpace = Box | Discrete | MultiDiscrete | MultiBinary;
export type Space = LeafSpace | Dict | Tuple;

export function box(shape: number[], options: Partial<Omit<Box, "type" | "shape">> = {}): Box {
  return { type: "Box", shape, dtype: "float32", ...options };
}

export function discrete(n: number, options: Omit<Discrete, "type" | "n"> = {}): Discrete {
  return { type: "Discrete", n, ...options };
}

export function multiDiscrete(nvec: number[], options: Omit<MultiDiscrete, "type" | "nvec"> = {}): MultiDiscrete {
  return { type: "MultiDiscrete", nvec, ...options };
}

export function multiBinary(shape: number[], options: Omit<MultiBinary, "type" | "shape"> = {}): MultiBinary {
  return { type: "MultiBinary", shape, ...options };
}

export function dict(spaces: Record<string, Space>): Dict {
  return { type: "Dict", entries: Object.entries(spaces) };
}

export function tuple(...spaces: Space[]): Tuple {
  return { type: "Tuple", spaces };
}
