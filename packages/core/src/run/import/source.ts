// What every kind of recording is read into: named arrays with one row for each step.

import { ElsewiseError } from "@elsewise/client";
import type { Channels, DType, Feature, NumericArray } from "@elsewise/gym";
import { widthOf } from "../arrow.ts";

/** The next so many elements, in row-major order. */
export type Take = (elements: number) => Promise<NumericArray>;

export interface Source {
  /** As the file spells it. */
  name: string;
  dtype: DType | "text";
  /** The first length is the number of rows. */
  shape: number[];
  features?: Feature[];
  /** The words that tell a table's columns apart, such as "left" and "right" for "q_left" and "q_right". */
  parts?: string[];
  /** Why it cannot be used. That matters only if it is needed. */
  fault?: string;
  /** Starts from the first element. Large arrays are never in memory whole. */
  read(): Take;
  /** All elements of an array of text. */
  texts?(): Promise<(string | null)[]>;
}

export interface Recording {
  sources: Source[];
  /** Where a row is in the file, for messages. */
  place(row: number): string;
  /** Readings that the user should know of, because another was possible. */
  notes: string[];
  /** Text has no dtypes, so those of its sources only reflect the values that happen to occur. */
  isText?: boolean;
  close?(): void;
}

export interface ImportOptions {
  envId?: string;
  channels?: Channels;
  /** Of arrays with two axes before a step's own: (steps, environments, …) or (episodes, steps, …). */
  firstAxis?: "steps" | "episodes";
  /** The columns of a table that make up the observation. By default, all that mean nothing else. */
  features?: string[];
  featureNames?: string[];
  /** A label for each choice, with the factors side by side, or a name for each factor or dimension. */
  actionNames?: string[];
  /** Features, layers and outcomes whose values are category ids. */
  categorical?: string[];
  /** Columns that are the user's own outcomes. */
  outcomes?: string[];
  /** How many choices each factor of a discrete action has. */
  actionSizes?: number[];
  /** The bounds of a continuous action. */
  actionRange?: [low: number, high: number];
}

/** A fault in the file's contents. The importer adds the file's name. */
export function refuse(message: string): never {
  throw new ElsewiseError("bad_input", message);
}

export function takeFrom(values: NumericArray): Take {
  let at = 0;
  return async (elements) => values.subarray(at, (at += elements));
}

export function readWhole(source: Source): Promise<NumericArray> {
  return source.read()(widthOf(source));
}

/** The number of elements in one row. */
export function rowWidth({ shape }: Source): number {
  return widthOf({ shape: shape.slice(1) });
}

export function shapeText(shape: number[]): string {
  return `(${shape.join(", ")}${shape.length === 1 ? "," : ""})`;
}

export function listed(names: string[]): string {
  return names.slice(0, 24).join(", ") + (names.length > 24 ? ", …" : "") || "nothing";
}
