// One column of a table, gathered row by row in the narrowest type that holds it.

import type { Feature, NumericArray } from "@elsewise/gym";
import { widthOf } from "../arrow.ts";
import type { Numbers } from "./numbers.ts";
import { IDENTIFIERS, roleOf } from "./roles.ts";
import { shapeText } from "./source.ts";
import { categoriesOf, isWord } from "./words.ts";

const MOST_DIMENSIONS = 8;
const MOST_MISSING = 2 ** 24;

export class Cells {
  readonly name: string;
  /** Of one cell. The first that is not empty sets it. */
  shape?: number[];
  /** Whether every value so far was written as true or false. */
  truths = true;
  /** The first reason that the column is not numbers of one shape. */
  fault?: { row: number; cause: string };
  /** The cells that are text, by row. */
  readonly texts: (string | undefined)[] = [];
  readonly #numbers: Numbers;
  readonly isText: boolean;
  /** In a column that only tells episodes or the like apart, a number for each thing that is written. */
  readonly #identifiers?: Map<unknown, number>;
  readonly #doubts = new Map<string, { row: number; text: string; positions: number[] }>();
  #values: NumericArray = new Uint8Array(64);
  #length = 0;
  #rows = 0;
  #filled = 0;
  #numeric = false;

  constructor(name: string, numbers: Numbers) {
    this.name = name;
    this.#numbers = numbers;
    this.isText = roleOf(name) === "captions";
    if (IDENTIFIERS.includes(roleOf(name))) this.#identifiers = new Map();
  }

  /** Rows that are skipped, like empty cells, hold NaN. */
  set(row: number, cell: unknown): void {
    if (cell === null || cell === "") return;
    if (this.isText) {
      this.shape = [];
      this.texts[row] = String(cell);
      return;
    }
    if (this.#identifiers && typeof cell === "string" && this.#numbers.read(cell) === undefined) {
      if (!this.#identifiers.has(cell)) this.#identifiers.set(cell, -1 - this.#identifiers.size);
      cell = this.#identifiers.get(cell);
    }
    const shape: number[] = [];
    for (let item = cell; Array.isArray(item) && shape.length < MOST_DIMENSIONS; item = item[0])
      shape.push(item.length);
    this.shape ??= shape;
    if (row < this.#rows) return this.#fail(row, "appears twice");
    this.#fill(row);
    if (!this.#walk(cell, this.shape, 0, row)) {
      const other = shapeText(shape) === shapeText(this.shape) ? "a ragged one" : shapeText(shape);
      this.#fail(row, `must have the shape ${shapeText(this.shape)}, but has ${other}`);
    }
    this.#rows = row + 1;
  }

  /** The values of all rows. A column of nothing but words, or of any text if `categorical`, becomes ids with labels. */
  finish(rows: number, categorical = false): { values: NumericArray; labels?: Feature["labels"] } {
    this.#fill(rows);
    this.truths &&= this.#numeric;
    let values: NumericArray = this.#values.subarray(0, this.#length);
    for (const [mark, { row, text, positions }] of this.#doubts) {
      const meaning = this.#numbers.meaningOf(mark);
      if (!meaning) this.#fail(row, `has ${text}, where "${mark}" could mark decimals or thousands: write it plainly`);
      if (meaning !== "thousands") continue;
      values = new Float64Array(values);
      for (const at of positions) values[at] = Math.round(1000 * values[at]);
    }
    if (this.isText || this.#numeric || this.texts.length === 0 || this.shape?.length !== 0) return { values };
    const categories = (categorical || this.texts.every(isWord)) && categoriesOf(this.texts, rows);
    if (categories) this.fault = undefined;
    return categories || { values };
  }

  #walk(cell: unknown, shape: number[], depth: number, row: number): boolean {
    if (depth < shape.length) {
      if (!Array.isArray(cell) || cell.length !== shape[depth]) return false;
      return cell.every((item) => this.#walk(item, shape, depth + 1, row));
    }
    if (typeof cell === "object" && cell !== null) return false;
    let [value, truth] = [
      cell === null ? NaN : typeof cell === "string" ? NaN : Number(cell),
      typeof cell === "boolean",
    ];
    if (typeof cell === "string") {
      const number = this.#numbers.read(cell);
      const { doubt } = this.#numbers;
      if (doubt && !this.#doubts.has(doubt)) this.#doubts.set(doubt, { row, text: cell, positions: [] });
      if (doubt) this.#doubts.get(doubt)?.positions.push(this.#length);
      if (number === undefined) this.#fail(row, whyNoNumber(cell));
      if (depth === 0 && !Number.isFinite(number)) this.texts[row] = cell;
      [value, truth] = [number ?? NaN, this.#numbers.truth];
    }
    this.truths &&= truth;
    this.#numeric ||= !Number.isNaN(value);
    this.#push(value);
    return true;
  }

  #fill(rows: number): void {
    const missing = rows * widthOf({ shape: this.shape ?? [] }) - this.#length;
    // One large cell and many rows without it would cost far more memory than the file.
    if (this.shape?.length && (this.#filled += missing) > MOST_MISSING) this.#fail(this.#rows, "is missing too often");
    if (this.fault && this.shape?.length) return;
    for (let i = 0; i < missing; i++) this.#push(NaN);
  }

  #push(value: number): void {
    const old = this.#values;
    const full = this.#length === old.length;
    if (!full) old[this.#length] = value;
    if (full || !Object.is(old[this.#length], value)) {
      const Wider = Object.is(value | 0, value) ? Int32Array : Float64Array;
      const Type = full ? (old.constructor as typeof Float64Array) : Wider;
      this.#values = new Type(full ? 2 * old.length : old.length);
      this.#values.set(old);
      return this.#push(value);
    }
    this.#length++;
  }

  #fail(row: number, cause: string): void {
    this.fault ??= { row, cause };
  }
}

function whyNoNumber(text: string): string {
  if (text === "...") return 'was cut short by "..." when it was printed: save it with .tolist(), or in an .npz file';
  return `must be a number, but is ${JSON.stringify(text.slice(0, 40))}`;
}
