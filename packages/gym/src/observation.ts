// Converts between observations as users hold them, flat frames, and columns of many observations.

import { ARRAYS, cast, isFloat, type NumericArray } from "./dtype.ts";
import type { Frame, Layout, Leaf } from "./layout.ts";
import type { Space } from "./space.ts";

/** A leaf is a number, nested arrays or one flat array; a Dict is an object; a Tuple is an array. */
export type Observation = number | boolean | NumericArray | readonly Observation[] | { [key: string]: Observation };

/** Many observations: one array for each leaf of the layout, row after row, in the leaf's element type. */
export type Columns = NumericArray[];

/** The frame of an observation, with each element rounded to its type. Throws if it does not fit the space, and calls it `what`. */
export function flatten(
  layout: Layout,
  observation: unknown,
  frame: Frame = new Float64Array(layout.size),
  what = "the observation",
): Frame {
  let next = 0;
  const visit = (space: Space, value: unknown): void => {
    if (space.type === "Dict") {
      for (const [key, inner] of space.entries) {
        if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) {
          throw new TypeError(`${what} needs the key "${key}", but is ${describe(value)}`);
        }
        visit(inner, (value as Record<string, unknown>)[key]);
      }
    } else if (space.type === "Tuple") {
      if (!Array.isArray(value) || value.length !== space.spaces.length) {
        throw new TypeError(`${what} needs a tuple of ${space.spaces.length}, but has ${describe(value)}`);
      }
      space.spaces.forEach((inner, i) => visit(inner, value[i]));
    } else writeLeaf(layout.leaves[next++], value, frame, what);
  };
  visit(layout.space, observation);
  return frame;
}

/** A frame as nested arrays and objects, in the shape of the space. */
export function nest(layout: Layout, frame: Frame): Observation {
  let next = 0;
  let at = 0;
  const array = (shape: number[], depth: number): Observation => {
    if (depth === shape.length) return frame[at++];
    const items: Observation[] = [];
    for (let i = 0; i < shape[depth]; i++) items.push(array(shape, depth + 1));
    return items;
  };
  const visit = (space: Space): Observation => {
    if (space.type === "Dict") return Object.fromEntries(space.entries.map(([key, inner]) => [key, visit(inner)]));
    return space.type === "Tuple" ? space.spaces.map(visit) : array(layout.leaves[next++].shape, 0);
  };
  return visit(layout.space);
}

/** One row of the columns. */
export function frameAt(
  layout: Layout,
  columns: Columns,
  row: number,
  frame: Frame = new Float64Array(layout.size),
): Frame {
  for (let i = 0; i < columns.length; i++) {
    const { size, offset } = layout.leaves[i];
    copy(columns[i], row * size, frame, offset, size);
  }
  return frame;
}

export function columnsOf(layout: Layout, frames: readonly Frame[]): Columns {
  return layout.leaves.map(({ dtype, size, offset }) => {
    const column = new ARRAYS[dtype](frames.length * size);
    frames.forEach((frame, row) => copy(frame, offset, column, row * size, size));
    return column;
  });
}

function copy(source: NumericArray, from: number, target: NumericArray, to: number, length: number): void {
  // Making a view costs more than copying a short vector.
  if (length > 32) target.set(source.subarray(from, from + length), to);
  else for (let i = 0; i < length; i++) target[to + i] = source[from + i];
}

function writeLeaf(leaf: Leaf, value: unknown, frame: Frame, what: string): void {
  const { shape, size, dtype } = leaf;
  const where = leaf.name ? `"${leaf.name}" of ${what}` : what;
  if (dtype !== "bool" && !dtype.endsWith("int64") && value instanceof ARRAYS[dtype] && value.length === size) {
    copy(value, 0, frame, leaf.offset, size);
    return;
  }
  let at = leaf.offset;
  const write = (item: unknown, dimensions: number[], depth: number): void => {
    if (depth < dimensions.length) {
      if (!isList(item) || item.length !== dimensions[depth]) {
        throw new TypeError(`${where} must have shape (${shape.join(", ")}), but is ${describe(value)}`);
      }
      for (let i = 0; i < item.length; i++) write(item[i], dimensions, depth + 1);
      return;
    }
    const number = ["number", "boolean", "bigint"].includes(typeof item) ? Number(item) : undefined;
    if (number === undefined || (!isFloat(dtype) && cast(dtype, number) !== number)) {
      throw new TypeError(`${where} must hold ${dtype} values, but has ${describe(item)}`);
    }
    frame[at++] = cast(dtype, number);
  };
  write(value, isList(value) && value.length === size && !isList(value[0]) ? [size] : shape, 0);
}

function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

function describe(value: unknown): string {
  if (isList(value)) {
    const shape: number[] = [];
    for (let item: unknown = value; isList(item); item = item[0]) shape.push(item.length);
    return `an array of shape (${shape.join(", ")})`;
  }
  if (typeof value === "object" && value !== null) return `an object with keys [${Object.keys(value).join(", ")}]`;
  return typeof value === "string" ? JSON.stringify(value.slice(0, 40)) : String(value);
}
