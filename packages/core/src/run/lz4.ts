// Decodes an LZ4 frame into memory that the caller has. The libraries for Node allocate their own for each frame, which
// takes several times as long as decoding a screen, and their allocator keeps hundreds of megabytes.
// The formats are lz4_Frame_format.md and lz4_Block_format.md of the LZ4 project.

const MAGIC = 0x184d2204;
const FLAGS = { blockChecksums: 16, contentSize: 8, dictionary: 1 };
const STORED_PLAIN = 2 ** 31;
const LEAST_MATCH = 4;
/** Up to this many bytes, a loop is quicker than a native call. */
const SHORT = 160;

/** Fills `out` exactly, or throws. Checksums are passed over, since a segment has its own. */
export function decodeFrame(frame: Uint8Array, out: Uint8Array): void {
  const header = viewOf(frame);
  const flags = frame[4];
  if (header.getUint32(0, true) !== MAGIC || flags & FLAGS.dictionary) throw new RangeError("it is no LZ4 frame");
  let at = flags & FLAGS.contentSize ? 15 : 7;
  let filled = 0;
  for (let size; (size = header.getUint32(at, true)) > 0;) {
    const block = frame.subarray(at + 4, at + 4 + (size % STORED_PLAIN));
    if (size >= STORED_PLAIN) out.set(block, filled);
    filled = size >= STORED_PLAIN ? filled + block.length : decodeBlock(block, out, filled);
    at += block.length + (flags & FLAGS.blockChecksums ? 8 : 4);
  }
  if (filled !== out.length) throw new RangeError(`an LZ4 frame holds ${filled} bytes, not ${out.length}`);
}

/** Each sequence is some literal bytes, and then a match that repeats earlier output. Returns the new end. */
function decodeBlock(block: Uint8Array, out: Uint8Array, start: number): number {
  const words = viewOf(out);
  const [size, room] = [block.length, out.length];
  let at = 0;
  let to = start;
  for (;;) {
    const token = block[at++];
    let literals = token >> 4;
    for (let more = literals === 15; more; more = block[at++] === 255) literals += block[at] | 0;
    if (at + literals > size || to + literals > room) break;
    if (literals > SHORT) out.set(block.subarray(at, at + literals), to);
    else for (let i = 0; i < literals; i++) out[to + i] = block[at + i];
    at += literals;
    to += literals;
    if (at === size) return to;

    const distance = block[at++] | (block[at++] << 8);
    let length = token & 15;
    for (let more = length === 15; more; more = block[at++] === 255) length += block[at] | 0;
    const end = to + length + LEAST_MATCH;
    const from = to - distance;
    if (distance === 0 || from < 0 || end > room) break;
    // The loops may write up to three bytes too many, which the next sequence overwrites.
    const isShort = length <= SHORT && end + 3 <= room;
    if (isShort && distance >= 4)
      for (; to < end; to += 4) words.setInt32(to, words.getInt32(to - distance, true), true);
    else if (isShort && distance === 1)
      for (const word = Math.imul(out[from], 0x01010101); to < end; to += 4) words.setInt32(to, word);
    else if (distance === 1) out.fill(out[from], to, end);
    // A match may overlap its own output, so each copy can be twice as long as the last.
    else for (; to < end; to += to - from) out.copyWithin(to, from, from + Math.min(to - from, end - to));
    to = end;
  }
  throw new RangeError("an LZ4 block is damaged");
}

function viewOf({ buffer, byteOffset, byteLength }: Uint8Array): DataView {
  return new DataView(buffer, byteOffset, byteLength);
}
