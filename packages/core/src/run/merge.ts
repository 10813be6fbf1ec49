// Joins small segments. The joined file is on disk before its parts are deleted, and readers prefer the file that
// covers more, so a crash at any point neither loses nor repeats a step.

import { unlink } from "node:fs/promises";
import type { Steps } from "@elsewise/client";
import type { Layout } from "@elsewise/gym";
import type { Block } from "./arrow.ts";
import { BLOCK_BYTES, OWN_BLOCK_BYTES, packSteps, unpackBlock } from "./blocks.ts";
import { ledgerFromText } from "./ledger.ts";
import { pathOf, readSegment, type SizedSegment, writeSegment } from "./segments.ts";

/** A segment is read whole, so it should not be much larger than this. */
const SEGMENT_BYTES = 4 << 20;
/** Rewriting a file of this size would cost more than having one file fewer saves. */
const LARGE_BYTES = SEGMENT_BYTES / 8;
const FEWEST_PARTS = 16;

/** Neighbours that are worth joining now, if there are any. `finishing` means that no more steps will come. */
export function planMerge(segments: SizedSegment[], finishing: boolean): SizedSegment[] | undefined {
  let parts: SizedSegment[] = [];
  let bytes = 0;
  for (const segment of segments) {
    const small = !segment.settled && segment.bytes < LARGE_BYTES;
    if (parts.length > 0 && (!small || bytes >= SEGMENT_BYTES || segment.from !== parts[parts.length - 1].to)) {
      if (parts.length > 1) return parts;
      [parts, bytes] = [[], 0];
    }
    if (!small) continue;
    parts.push(segment);
    bytes += segment.bytes;
  }
  // A step is rewritten only if its segment at least doubles, which bounds how often that happens.
  while (!finishing && parts.length > 0 && 2 * parts[0].bytes > bytes) bytes -= parts.splice(0, 1)[0].bytes;
  return parts.length >= (finishing ? 2 : FEWEST_PARTS) ? parts : undefined;
}

/** A part that cannot be read is marked as settled before the error is thrown. */
export async function merge(run: string, layout: Layout, parts: SizedSegment[]): Promise<SizedSegment> {
  const blocks: Block[] = [];
  let [loose, looseBytes, next, note] = [[] as Steps[], 0, parts[0].from, ""];
  const keep = (block: Block): void => {
    blocks.push(block);
    next += block.count;
  };
  const repack = async (): Promise<void> => {
    (await packSteps(loose, layout, next)).forEach(keep);
    [loose, looseBytes] = [[], 0];
  };
  for (const part of parts) {
    const contents = await readSegment(run, part).catch((error) => {
      part.settled = true;
      throw error;
    });
    note = contents.note;
    for (const block of contents.blocks) {
      const bytes = [...block.columns.values()].reduce((sum, { values }) => sum + values.byteLength, 0);
      const full = bytes >= OWN_BLOCK_BYTES;
      if (full || looseBytes + bytes > BLOCK_BYTES) await repack();
      if (full) keep(block);
      else {
        loose.push(unpackBlock(block, layout));
        looseBytes += bytes;
      }
    }
  }
  await repack();
  const whole = await writeSegment(run, parts[0].from, ledgerFromText(note).fields, { blocks, note });
  // A part that stays behind does no harm, and the next writer deletes it.
  for (const part of parts) await unlink(pathOf(run, part)).catch(() => undefined);
  return whole;
}
