// One array in NumPy's .npy format. Its header is matched, never evaluated, and pickles are never read.

import { ARRAYS, type DType, type NumericArray } from "@elsewise/gym";
import { widthOf } from "../arrow.ts";
import { refuse, shapeText, type Source, type Take, takeFrom } from "./source.ts";

/** Exactly the next so many bytes, in memory of their own. */
export type ReadBytes = (length: number) => Promise<Buffer>;

const DTYPES: Record<string, DType | undefined> = {
  ...{ b1: "bool", u1: "uint8", i1: "int8", u2: "uint16", i2: "int16", u4: "uint32", i4: "int32" },
  ...{ u8: "uint64", i8: "int64", f2: "float32", f4: "float32", f8: "float64" },
};
const MOST_HEADER_BYTES = 1 << 16;

/** `size` is that of the whole file, and `open` starts from its first byte. */
export async function openNpy(name: string, size: number, open: () => ReadBytes): Promise<Source> {
  const read = open();
  const unusable = (fault: string): Source => ({ name, dtype: "text", shape: [], fault, read: () => refuse(fault) });
  const start = size < 12 ? undefined : await read(8);
  if (start?.toString("latin1", 0, 6) !== "\x93NUMPY") return unusable(`${name} is not a NumPy array`);
  const lengthBytes = start[6] === 1 ? 2 : 4;
  const length = (await read(lengthBytes)).readUIntLE(0, lengthBytes);
  const header = length > Math.min(size, MOST_HEADER_BYTES) ? "" : (await read(length)).toString();
  const lengths = /'shape': *\(([\d, L]*)\)/.exec(header)?.[1];
  if (lengths === undefined) return unusable(`${name} has a damaged header`);
  const shape = (lengths.match(/\d+/g) ?? []).map(Number);

  const [, order, kind, digits] = /'descr': *'([<>|=]?)(\w)(\d*)/.exec(header) ?? [];
  if (kind === "O") {
    return unusable(`${name} holds pickled objects, which are never loaded: save it as an array of numbers or of str`);
  }
  const dtype = kind === "U" || kind === "S" ? "text" : DTYPES[kind + digits];
  if (!dtype) return unusable(`${name} has the dtype ${kind ? kind + digits : "of a record"}, not a real number's`);
  const unitBytes = kind === "U" ? 4 : kind === "S" ? 1 : Number(digits);
  const itemBytes = dtype === "text" ? unitBytes * Number(digits) : unitBytes;
  const elements = widthOf({ shape });
  if (elements * itemBytes !== size - 8 - lengthBytes - length || itemBytes === 0) {
    return unusable(`${name} is damaged: its ${size} bytes do not fit the shape ${shapeText(shape)}`);
  }

  const items = (): ReadBytes => {
    const next = open();
    let skipping: Promise<unknown> | undefined;
    return async (count) => {
      await (skipping ??= next(8 + lengthBytes + length));
      const bytes = await next(count * itemBytes);
      return order === ">" && unitBytes > 1 ? bytes[`swap${(8 * unitBytes) as 16 | 32 | 64}`]() : bytes;
    };
  };
  if (dtype === "text") {
    const texts = async (): Promise<string[]> => textsOf(await items()(elements), itemBytes, kind === "U");
    return { name, dtype, shape, texts, read: () => refuse(`${name} holds text, not numbers`) };
  }
  const inOrder = (): Take => {
    const next = items();
    return async (count) => numbersOf(name, kind + digits, (await next(count)).buffer);
  };
  if (!/'fortran_order': *True/.test(header) || shape.length < 2) return { name, dtype, shape, read: inOrder };
  let reordered: NumericArray | undefined;
  const transposed = (): Take => {
    let take: Take | undefined;
    return async (count) => (take ??= takeFrom((reordered ??= toRowMajor(await inOrder()(elements), shape))))(count);
  };
  return { name, dtype, shape, read: transposed };
}

/** `code` is NumPy's for a dtype, such as "f4". The buffer is used up. */
export function numbersOf(name: string, code: string, buffer: ArrayBufferLike): NumericArray {
  const dtype = DTYPES[code] ?? refuse(`${name} has the dtype ${code}, not a real number's`);
  if (code === "f2") return fromHalves(new Uint16Array(buffer));
  if (dtype.endsWith("int64")) return fromLongs(name, buffer, dtype === "int64");
  return new ARRAYS[dtype](buffer as ArrayBuffer);
}

function textsOf(bytes: Buffer, itemBytes: number, wide: boolean): string[] {
  return Array.from({ length: bytes.length / itemBytes }, (_, i) => {
    let text = wide ? "" : bytes.toString("utf8", i * itemBytes, (i + 1) * itemBytes);
    for (let at = i * itemBytes; wide && at < (i + 1) * itemBytes; at += 4) {
      text += String.fromCodePoint(Math.min(bytes.readUInt32LE(at), 0x10ffff));
    }
    return text.split("\0", 1)[0];
  });
}

function fromHalves(halves: Uint16Array): Float32Array {
  const floats = new Float32Array(halves.length);
  for (let i = 0; i < halves.length; i++) {
    const [exponent, fraction] = [(halves[i] >> 10) & 31, halves[i] & 1023];
    const finite = exponent === 0 ? fraction / 2 ** 24 : ((1024 + fraction) * (1 << exponent)) / 2 ** 25;
    floats[i] = (halves[i] >> 15 ? -1 : 1) * (exponent < 31 ? finite : fraction ? NaN : Infinity);
  }
  return floats;
}

/** In place. */
function fromLongs(name: string, buffer: ArrayBufferLike, signed: boolean): Float64Array {
  const [low, doubles] = [new Uint32Array(buffer), new Float64Array(buffer)];
  const high = signed ? new Int32Array(buffer) : low;
  for (let i = 0; i < doubles.length; i++) {
    doubles[i] = high[2 * i + 1] * 2 ** 32 + low[2 * i];
    if (Math.abs(doubles[i]) > Number.MAX_SAFE_INTEGER) refuse(`${name} holds ${doubles[i]}, which is beyond ±2^53`);
  }
  return doubles;
}

export function toRowMajor(values: NumericArray, shape: number[]): NumericArray {
  // Where each element of a row lies, counted in columns of the Fortran array.
  let [columns, stride] = [[0], 1];
  for (const length of shape.slice(1)) {
    columns = columns.flatMap((column) => Array.from({ length }, (_, i) => column + i * stride));
    stride *= length;
  }
  const result = values.slice();
  for (let row = 0, at = 0; row < shape[0]; row++) {
    for (const column of columns) result[at++] = values[column * shape[0] + row];
  }
  return result;
}
