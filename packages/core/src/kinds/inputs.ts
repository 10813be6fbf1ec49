// An input: a part of the observation that a person would name, and that can be taken from another frame.

import type { Leaf, NumericArray } from "@elsewise/gym";
import * as z from "zod";

const whole = z.int().min(0);

/** Plain data, so that a finding can carry it. */
export const inputSchema = z.object({
  name: z.string(),
  /** As a sentence has it: "the pole angle". */
  phrase: z.string(),
  leaf: whole,
  /** The leaf's features or layers that it is made of. */
  features: z.array(whole),
  /** Only these cells: the first row and column, and those just past the last. */
  box: z.tuple([whole, whole, whole, whole]).optional(),
  /** Only the cells that hold one kind of thing. Each frame of a stack has `depth` layers, of which one says which. */
  thing: z.object({ depth: z.int().min(1), layer: whole, id: z.number(), empty: z.number() }).optional(),
});

export type Input = z.infer<typeof inputSchema>;

/**
 * Gives one frame's leaf the input of another's, in place. Undefined if that changes nothing; else 1 if there is then
 * more of it, −1 if less, and 0 if neither.
 */
export type Replace = (values: NumericArray, standIn: NumericArray) => number | undefined;

export function replacerOf(leaf: Leaf, input: Input): Replace {
  if (input.thing) return thingReplacer(leaf, input.features, input.thing);
  const positions = positionsOf(leaf, input);
  const isAmount = !input.box && input.features.every((feature) => !leaf.features[feature].categorical);
  return (values, standIn) => {
    let [growth, changed] = [0, false];
    for (const at of positions) {
      if (values[at] === standIn[at]) continue;
      growth += standIn[at] - values[at];
      values[at] = standIn[at];
      changed = true;
    }
    return changed ? (isAmount && Math.sign(growth)) || 0 : undefined;
  };
}

function positionsOf({ grid }: Leaf, { features, box }: Input): Uint32Array {
  if (!grid) return Uint32Array.from(features);
  const [top, left, bottom, right] = box ?? [0, 0, grid.height, grid.width];
  const positions: number[] = [];
  for (const layer of features) {
    for (let row = top; row < bottom; row++) {
      for (let column = left; column < right; column++)
        positions.push(grid.layerOffsets[layer] + (row * grid.width + column) * grid.cellStride);
    }
  }
  return Uint32Array.from(positions);
}

/** The things go, and come back where the other frame has them, if there is room. Nothing else is touched. */
function thingReplacer({ grid }: Leaf, layers: number[], thing: NonNullable<Input["thing"]>): Replace {
  if (!grid) throw new RangeError("only a grid holds things");
  const { depth, layer, id, empty } = thing;
  const end = grid.height * grid.width * grid.cellStride;
  const frames = Array.from({ length: layers.length / depth }, (_, i) =>
    layers.slice(i * depth, (i + 1) * depth).map((one) => grid.layerOffsets[one]),
  );
  return (values, standIn) => {
    let [growth, changed] = [0, false];
    for (const offsets of frames) {
      for (let cell = 0; cell < end; cell += grid.cellStride) {
        const at = offsets[layer] + cell;
        const [goes, comes] = [values[at] === id && standIn[at] !== id, values[at] === empty && standIn[at] === id];
        if (!goes && !comes) continue;
        for (const offset of offsets) values[offset + cell] = comes ? standIn[offset + cell] : 0;
        if (goes) values[at] = empty;
        growth += comes ? 1 : -1;
        changed = true;
      }
    }
    return changed ? Math.sign(growth) : undefined;
  };
}
