// The files in RUN/steps. A name tells which steps its file holds and the checksum of its bytes, so one listing
// indexes the run, and a damaged file cannot shift the steps after it.

import { open, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { ElsewiseError } from "@elsewise/client";
import { type Block, decodeBlocks, encodeBlocks, type Field } from "./arrow.ts";
import { type Allocate, fresh } from "./buffers.ts";
import { lengthOf, namesIn, writeAtomically } from "./files.ts";
import { emptyLedger, type Ledger, ledgerFromText } from "./ledger.ts";
import { decompressFrame } from "./lz4.ts";

/** Holds steps `from` up to, but not including, `to`. */
export interface Segment {
  name: string;
  from: number;
  to: number;
}

export interface SizedSegment extends Segment {
  bytes: number;
  /** It will not be merged again. */
  settled?: boolean;
}

export interface Contents {
  blocks: Block[];
  /** The ledger, as text. */
  note: string;
}

export const STEPS = "steps";

/** It has every column and no rows. pyarrow.dataset takes its schema from whichever file sorts first. */
const SCHEMA = "0-schema.arrow";
const NAME = /^(\d{10})-(\d{10})-[0-9a-f]{8}\.arrow$/;
/** An empty file, named for the number of steps stored. Without it, the loss of the last segment would not show. */
const END = /^_end-(\d+)$/;

export interface Listing {
  /** In order. */
  segments: Segment[];
  /** Those that a merged one has replaced, but are not yet deleted. */
  replaced: Segment[];
  /** How many steps have been stored, whether or not their files are still there. */
  count: number;
}

export async function listSegments(run: string): Promise<Listing> {
  const all: Segment[] = [];
  let end = 0;
  for (const name of await namesIn(join(run, STEPS))) {
    const match = NAME.exec(name);
    if (match) all.push({ name, from: Number(match[1]), to: Number(match[2]) });
    else end = Math.max(end, Number(END.exec(name)?.[1] ?? 0));
  }
  const [segments, replaced]: Segment[][] = [[], []];
  for (const segment of all.sort((a, b) => a.from - b.from || b.to - a.to)) {
    (segment.to <= (segments.at(-1)?.to ?? 0) ? replaced : segments).push(segment);
  }
  return { segments, replaced, count: Math.max(end, segments.at(-1)?.to ?? 0) };
}

/** Follows a segment that is on disk. It is not synced, and may fail: a mark that lags behind does no harm. */
export async function markEnd(run: string, { from, to }: Segment): Promise<void> {
  const [before, after] = [from, to].map((count) => pathOf(run, { name: `_end-${count}` }));
  await rename(before, after)
    .catch(async () => {
      for (const name of await namesIn(join(run, STEPS))) if (END.test(name)) await rm(pathOf(run, { name }));
      await writeFile(after, "");
    })
    .catch(() => undefined);
}

export function pathOf(run: string, { name }: { name: string }): string {
  return join(run, STEPS, name);
}

export async function writeSegment(
  run: string,
  from: number,
  fields: Field[],
  contents: Contents,
): Promise<SizedSegment> {
  const { blocks, note } = contents;
  const used = fields.filter(({ name }) => blocks.some(({ columns }) => columns.has(name)));
  const pieces = encodeBlocks(used, blocks, note);
  const to = blocks.reduce((sum, { count }) => sum + count, from);
  const range = [from, to].map((step) => String(step).padStart(10, "0")).join("-");
  const segment = { name: `${range}-${checksum(pieces)}.arrow`, from, to, bytes: lengthOf(pieces) };
  await writeAtomically(pathOf(run, segment), pieces).catch(async (error) => {
    // If only the folder's sync failed, the file is there, and its steps would be numbered twice.
    await rm(pathOf(run, segment), { force: true });
    throw error;
  });
  return segment;
}

export async function readSegment(run: string, segment: Segment, allocate = fresh): Promise<Contents> {
  const bytes = await readInto(pathOf(run, segment), allocate);
  if (!segment.name.endsWith(`${checksum([bytes])}.arrow`)) {
    throw lost(`${pathOf(run, segment)} is damaged`, segment.from, segment.to);
  }
  // Blocks are unpacked later, by code that cannot wait.
  await decompressFrame.isLoaded;
  return decodeBlocks(bytes);
}

async function readInto(path: string, allocate: Allocate): Promise<Uint8Array> {
  const file = await open(path);
  try {
    const bytes = allocate((await file.stat()).size);
    let filled = 0;
    while (filled < bytes.length) {
      const { bytesRead } = await file.read(bytes, filled, bytes.length - filled, filled);
      if (bytesRead === 0) break;
      filled += bytesRead;
    }
    return bytes.subarray(0, filled);
  } finally {
    await file.close();
  }
}

export function lost(cause: string, from: number, to: number): ElsewiseError {
  return new ElsewiseError("not_found", `${cause}: steps ${from} to ${to - 1} cannot be read`);
}

export function writeSchema(run: string, fields: Field[], note: string): Promise<void> {
  return writeAtomically(pathOf(run, { name: SCHEMA }), encodeBlocks(fields, [], note));
}

/** The newest ledger that can be read. The schema file has it when the last batch held no steps. */
export async function readLedger(run: string, segments: Segment[]): Promise<Ledger> {
  const ledger = await readFile(pathOf(run, { name: SCHEMA }))
    .then((bytes) => ledgerFromText(decodeBlocks(bytes).note))
    .catch(emptyLedger);
  for (const segment of segments.toReversed()) {
    const contents = await readSegment(run, segment).catch((error) => {
      if (!(error instanceof ElsewiseError)) throw error;
    });
    const other = contents && ledgerFromText(contents.note);
    if (other) return other.revision > ledger.revision ? other : ledger;
  }
  return ledger;
}

function checksum(pieces: Uint8Array[]): string {
  return pieces
    .reduce((sum, bytes) => crc32(bytes, sum), 0)
    .toString(16)
    .padStart(8, "0");
}
