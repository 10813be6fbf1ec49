// Steps as the named columns that a segment holds, and back.

import { OUTPUT_NAMES, type Steps } from "@elsewise/client";
import { ARRAYS, type Layout, type Leaf, type NumericArray } from "@elsewise/gym";
import type { Block, Column } from "./arrow.ts";
import { bytesOf, joinable, joinSteps, sliceSteps } from "./batches.ts";
import { COLUMN_OF, CUSTOM, leafColumn, TEXT_COLUMN_OF, TEXTS } from "./fields.ts";
import { compressFrame, decompressFrame } from "./lz4.ts";

/** A reader holds one block unpacked at a time, so this bounds its memory and the cost of reading one step. */
export const BLOCK_BYTES = 2 << 20;

/** Copying a batch of this size to join it to others would cost more than a block of its own does. */
export const OWN_BLOCK_BYTES = 128 << 10;

/** Shorter rows are vectors of measurements, which do not compress. */
const PACKED_ROW_BYTES = 64;

/** Consecutive batches, of which the first row is step `first`, in as few blocks as their size allows. */
export async function packSteps(batches: Steps[], layout: Layout, first: number): Promise<Block[]> {
  const groups: { parts: Steps[]; bytes: number }[] = [];
  for (const steps of batches) {
    const rowBytes = bytesOf(steps) / steps.count;
    const rows = Math.ceil(BLOCK_BYTES / rowBytes);
    for (let from = 0; from < steps.count; from += rows) {
      const part = sliceSteps(steps, from, Math.min(steps.count, from + rows));
      const [last, bytes] = [groups.at(-1), part.count * rowBytes];
      if (last && bytes < OWN_BLOCK_BYTES && last.bytes + bytes <= BLOCK_BYTES && joinable(last.parts[0], part)) {
        last.parts.push(part);
        last.bytes += bytes;
      } else groups.push({ parts: [part], bytes });
    }
  }
  // All at once, because each is compressed on another thread.
  const blocks = groups.map(({ parts }) => {
    const steps = parts.length > 1 ? joinSteps(parts) : parts[0];
    return blockOf(steps, layout, (first += steps.count) - steps.count);
  });
  return Promise.all(blocks);
}

async function blockOf(steps: Steps, layout: Layout, first: number): Promise<Block> {
  const { count, finals } = steps;
  const numbers = new Uint32Array(count);
  for (let row = 0; row < count; row++) numbers[row] = first + row;
  const columns = new Map<string, Column>([["step", { values: numbers }]]);
  for (const [key, name] of Object.entries(COLUMN_OF)) {
    const values = steps[key as keyof typeof COLUMN_OF];
    if (values) columns.set(name, { values });
  }
  for (const name of OUTPUT_NAMES) {
    const values = steps.outputs[name];
    if (values) columns.set(name, { values });
  }
  for (const name in steps.custom) columns.set(CUSTOM + name, { values: steps.custom[name] });
  for (const name of TEXTS) {
    const texts = steps[name]?.map((text) => (text === null ? undefined : Buffer.from(text)));
    if (!texts) continue;
    const values = Buffer.concat(texts.filter((text) => text !== undefined));
    columns.set(TEXT_COLUMN_OF[name], { values, ...ragged(count, (row) => texts[row]?.length) });
  }
  for (const [i, leaf] of layout.leaves.entries()) {
    columns.set(leafColumn("observation", layout, i), { values: await pack(steps.observations[i], leaf) });
    if (!finals?.rows.length) continue;
    let next = 0;
    const rows = ragged(count, (row) => (row === finals.rows[next] ? (next++, leaf.size) : undefined));
    columns.set(leafColumn("final", layout, i), { values: await pack(finals.observations[i], leaf), ...rows });
  }
  return { count, columns };
}

/** Without a layout, observations are left out, final ones too, and nothing is decompressed. */
export function unpackBlock({ count, columns }: Block, layout?: Layout): Steps {
  const steps = { count, observations: [], outputs: {}, custom: {} } as unknown as Steps;
  const plain = (name: string): NumericArray | undefined => columns.get(name)?.values as NumericArray | undefined;
  for (const [key, name] of Object.entries(COLUMN_OF))
    if (columns.has(name)) Object.assign(steps, { [key]: plain(name) });
  for (const name of OUTPUT_NAMES) if (columns.has(name)) steps.outputs[name] = plain(name);
  for (const name of columns.keys()) {
    if (name.startsWith(CUSTOM)) steps.custom[name.slice(CUSTOM.length)] = plain(name) as Float64Array;
  }
  for (const name of TEXTS) {
    const column = columns.get(TEXT_COLUMN_OF[name]);
    if (!column?.offsets) continue;
    const { offsets } = column;
    const bytes = Buffer.from(column.values as Uint8Array);
    const texts = (steps[name] = Array(count).fill(null));
    for (const row of rowsOf(column, count)) texts[row] = bytes.toString("utf8", offsets[row], offsets[row + 1]);
  }
  // A copy, because views would keep the whole file, with its observations, in memory.
  if (!layout) return joinSteps([steps]);
  const leaves = (kind: "observation" | "final"): NumericArray[] =>
    layout.leaves.map((leaf, i) => unpack(columns.get(leafColumn(kind, layout, i)) as Column, leaf));
  steps.observations = leaves("observation");
  const finals = columns.get(leafColumn("final", layout, 0));
  if (finals) steps.finals = { rows: Uint32Array.from(rowsOf(finals, count)), observations: leaves("final") };
  return steps;
}

async function pack(values: NumericArray, leaf: Leaf): Promise<Column["values"]> {
  if (leaf.size * values.BYTES_PER_ELEMENT < PACKED_ROW_BYTES) return values;
  const frame = await compressFrame(new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
  return frame.length < 0.9 * values.byteLength ? { frame, byteLength: values.byteLength } : values;
}

function unpack({ values }: Column, leaf: Leaf): NumericArray {
  if (!("frame" in values)) return values;
  const Type = ARRAYS[leaf.dtype];
  const bytes = decompressFrame(values.frame, values.byteLength);
  return new Type(bytes.buffer as ArrayBuffer, bytes.byteOffset, bytes.length / Type.BYTES_PER_ELEMENT);
}

/** Arrow's layout for rows of differing length, some of them null. */
function ragged(count: number, lengthOf: (row: number) => number | undefined): Omit<Column, "values"> {
  const offsets = new Int32Array(count + 1);
  const validity = new Uint8Array(Math.ceil(count / 8));
  let nullCount = 0;
  for (let row = 0; row < count; row++) {
    const length = lengthOf(row);
    if (length === undefined) nullCount++;
    else validity[row >> 3] |= 1 << (row & 7);
    offsets[row + 1] = offsets[row] + (length ?? 0);
  }
  return { offsets, validity, nullCount };
}

function rowsOf({ validity }: Column, count: number): number[] {
  const rows: number[] = [];
  for (let row = 0; validity && row < count; row++) if (validity[row >> 3] & (1 << (row & 7))) rows.push(row);
  return rows;
}
