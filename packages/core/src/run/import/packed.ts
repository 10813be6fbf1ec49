// A column as RLlib packs it: a NumPy array, pickled, compressed as an LZ4 frame, and written in base 64.
// The pickle is never loaded. Its instructions are only scanned for the array's dtype, shape and bytes.

import type { NumericArray } from "@elsewise/gym";
import { decompressFrameSync } from "lz4-napi";
import { widthOf } from "../arrow.ts";
import { numbersOf, toRowMajor } from "./npy.ts";
import { refuse } from "./source.ts";

/** For each instruction that a pickled array has, the bytes of its argument, or of its argument's length. */
const TEXTS = sizes({ "\x8c": 1, X: 4 });
const BYTES = sizes({ C: 1, B: 4, "\x8e": 8, "\x96": 8 });
const COUNTS = sizes({ K: 1, M: 2, J: 4 });
const OTHERS = sizes({
  "\x80": 1,
  "\x95": 8,
  h: 1,
  q: 1,
  ...Object.fromEntries([..."\x93\x94\x98NRb(."].map((op) => [op, 0])),
});
const TUPLES = ")\x85\x86\x87t";
const [TRUE, FALSE] = ["\x88", "\x89"];
/** The names that NumPy rebuilds an array with, under pickle protocol 5 and under 4. */
const MAKERS = ["_frombuffer", "_reconstruct"];
const MOST_DIMENSIONS = 8;

function sizes(table: Record<string, number>): Map<string, number> {
  return new Map(Object.entries(table));
}

/** Whether the text starts with an LZ4 frame's first bytes. */
export function isPacked(text: string): boolean {
  return text.startsWith("BCJNG");
}

/** As nested lists. */
export function unpacked(name: string, text: string): unknown {
  let found: Scanned | undefined;
  try {
    found = scan(decompressFrameSync(Buffer.from(text, "base64")));
  } catch {
    refuse(`${name} is damaged`);
  }
  const { texts = [], bytes = Buffer.alloc(0), shape = [], isFortran = false } = found ?? {};
  const code = texts.find((one) => /^[biuf][1248]$/.test(one));
  const fits = code && bytes.length > 0 && widthOf({ shape }) * Number(code[1]) === bytes.length;
  if (!fits || !MAKERS.includes(texts[1]) || texts.includes(">") || shape.length > MOST_DIMENSIONS) {
    refuse(`${name} is a pickle of more than an array, and is never loaded: write it with output_compress_columns=[]`);
  }
  const values = numbersOf(name, code, new Uint8Array(bytes).buffer);
  return nested(isFortran || texts.includes("F") ? toRowMajor(values, shape) : values, shape);
}

interface Scanned {
  texts: string[];
  /** The last bytes, and the last tuple that holds only whole numbers. */
  bytes?: Buffer;
  shape?: number[];
  isFortran?: boolean;
}

/** Nothing if it has an instruction that no array needs. */
function scan(pickle: Buffer): Scanned | undefined {
  const found: Scanned = { texts: [] };
  // The whole numbers since the last value of another kind.
  let counts: number[] = [];
  let previous = "";
  for (let at = 0; at < pickle.length;) {
    const op = String.fromCharCode(pickle[at++]);
    const size = TEXTS.get(op) ?? BYTES.get(op) ?? COUNTS.get(op) ?? OTHERS.get(op);
    if (size === undefined && !(TUPLES + TRUE + FALSE).includes(op)) return undefined;
    const argument = size ? pickle.readUIntLE(at, Math.min(size, 6)) : 0;
    at += size ?? 0;
    if (TEXTS.has(op)) found.texts.push(pickle.toString("utf8", at, (at += argument)));
    if (BYTES.has(op)) [found.bytes, found.isFortran] = [pickle.subarray(at, (at += argument)), previous === TRUE];
    // A dtype's own tuple ends in -1, -1, 0.
    const isShape = TUPLES.includes(op) && counts.length > 0 && counts.every((count) => count < 2 ** 31);
    if (isShape) found.shape = op === "t" ? counts : counts.slice(counts.length - TUPLES.indexOf(op));
    counts = COUNTS.has(op) ? [...counts.slice(-MOST_DIMENSIONS), argument] : [];
    previous = op;
  }
  return found;
}

function nested(values: NumericArray, [length, ...inner]: number[]): unknown {
  if (length === undefined) return values[0];
  if (inner.length === 0) return Array.from(values);
  const width = values.length / length;
  return Array.from({ length }, (_, i) => nested(values.subarray(i * width, (i + 1) * width), inner));
}
