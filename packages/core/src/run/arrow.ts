// Blocks of named columns as an Arrow IPC file. Compressed columns pass through both ways untouched, so that the
// slow work can run off the main thread, and only for the columns and blocks that are wanted.

import { createRequire } from "node:module";
import { ARRAYS, type DType, type NumericArray } from "@elsewise/gym";
import type * as Arrow from "@uwdata/flechette";

// To import a CommonJS package, Node first scans it for its exports, which takes several times as long as loading it.
const arrow = createRequire(import.meta.url)("@uwdata/flechette") as typeof Arrow;

export interface Field {
  name: string;
  dtype: DType | "text";
  /** Of one row. Empty for a single value. */
  shape: number[];
  /** Few rows have one, so the others take no room. */
  sparse?: boolean;
}

/** An LZ4 frame, and the number of bytes that it stands for. */
export interface Packed {
  frame: Uint8Array;
  byteLength: number;
}

export interface Column {
  values: NumericArray | Packed;
  /** For sparse fields and text: where each row's values start, which rows have any, and how many have none. */
  offsets?: Int32Array;
  validity?: Uint8Array;
  nullCount?: number;
}

/** One record batch. It may lack any of its file's fields. */
export interface Block {
  count: number;
  columns: Map<string, Column>;
}

const NOTHING = new Uint8Array(0);
const LZ4 = arrow.CompressionType.LZ4_FRAME;
const NOTE = "elsewise";

/** The file in pieces, many of them views of the columns: joining them would cost as much as writing them. */
export function encodeBlocks(fields: Field[], blocks: Block[], note: string): Uint8Array[] {
  // Flechette wants the plain bytes, but takes only their length. A stand-in tells the codec which frame is next.
  const packed = blocks
    .flatMap((block) => fields.map(({ name }) => block.columns.get(name)?.values))
    .filter((values) => values !== undefined && "frame" in values);
  const standIn = Buffer.allocUnsafeSlow(packed.reduce((most, { byteLength }) => Math.max(most, byteLength), 0));
  const bytesOf = (values: Column["values"]): NumericArray =>
    "frame" in values ? standIn.subarray(0, values.byteLength) : values;

  const schema = { fields: fields.map(arrowField), metadata: new Map([[NOTE, note]]) };
  const columns = fields.map((field, i) => {
    const { type } = schema.fields[i];
    const batches = blocks.map(({ count, columns }) => {
      const { values, offsets, validity = NOTHING, nullCount = 0 } = columns.get(field.name) ?? nulls(field, count);
      const rows = { type, length: count, nullCount, validity, offsets, values: bytesOf(values) };
      if (!("children" in type)) return new arrow.Batch(rows as never);
      const length = offsets ? offsets[count] : count * widthOf(field);
      const items = { type: type.children?.[0].type, length, nullCount: 0, validity: NOTHING, values: rows.values };
      return new arrow.Batch({ ...rows, children: [new arrow.Batch(items as never)] } as never);
    });
    return new arrow.Column(batches, type);
  });
  let next = 0;
  const encode = (bytes: Uint8Array): Uint8Array => (bytes.buffer === standIn.buffer ? packed[next++].frame : bytes);
  const pieces: Uint8Array[] = [];
  const write = (bytes: Uint8Array): void => void (bytes.length > 0 && pieces.push(bytes));
  const sink = { write, pad: (length: number) => write(new Uint8Array(length)), finish: () => null };
  const options = { format: "file", sink, codec: packed.length > 0 ? LZ4 : null } as const;
  withCodec({ encode }, () => arrow.tableToIPC(new arrow.Table(schema, columns), options));
  return pieces;
}

export function decodeBlocks(bytes: Uint8Array): { blocks: Block[]; note: string } {
  const packed = new Map<ArrayBufferLike, Packed>();
  const decode = (frame: Uint8Array, byteLength: number): Uint8Array => {
    const standIn = new Uint8Array(0);
    packed.set(standIn.buffer, { frame, byteLength });
    return standIn;
  };
  const table = withCodec({ decode }, () => arrow.tableFromIPC(bytes));
  const blocks = (table.children[0]?.data ?? []).map(({ length: count }, index) => {
    const columns = new Map<string, Column>();
    table.names.forEach((name, i) => {
      const { values, children, offsets, validity, nullCount } = table.children[i].data[index];
      const items = (children?.[0].values ?? values) as NumericArray;
      const column = { values: packed.get(items.buffer) ?? items, offsets, validity, nullCount };
      if (nullCount < count) columns.set(String(name), column as Column);
    });
    return { count, columns };
  });
  return { blocks, note: table.schema.metadata?.get(NOTE) ?? "" };
}

export function widthOf({ shape }: { shape: number[] }): number {
  return shape.reduce((product, length) => product * length, 1);
}

function arrowField({ name, dtype, shape, sparse }: Field): Arrow.Field {
  if (dtype === "text") return arrow.field(name, arrow.utf8());
  const { type } = arrow.columnFromArray(new ARRAYS[dtype](1));
  const item = arrow.field("item", type);
  if (sparse) return arrow.field(name, arrow.list(item));
  return arrow.field(name, shape.length === 0 ? type : arrow.fixedSizeList(item, widthOf({ shape })));
}

function nulls(field: Field, count: number): Column {
  const absent = { validity: new Uint8Array(Math.ceil(count / 8)), nullCount: count };
  if (field.dtype === "text" || field.sparse) return { ...absent, values: NOTHING, offsets: new Int32Array(count + 1) };
  return { ...absent, values: new ARRAYS[field.dtype](count * widthOf(field)) };
}

/** Flechette's codecs are global, and the user's program may have set its own. */
function withCodec<T>(codec: Partial<Arrow.Codec>, work: () => T): T {
  const previous = arrow.getCompressionCodec(LZ4);
  arrow.setCompressionCodec(LZ4, codec as Arrow.Codec);
  try {
    return work();
  } finally {
    arrow.setCompressionCodec(LZ4, previous as Arrow.Codec);
  }
}
