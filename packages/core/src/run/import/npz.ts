// An .npz file: a zip of .npy arrays, each read as a stream of its own.

import { createReadStream } from "node:fs";
import { pipeline, type Readable } from "node:stream";
import { crc32, createInflateRaw } from "node:zlib";
import { type Entry, openPromise } from "yauzl";
import { openNpy, type ReadBytes } from "./npy.ts";
import { type Recording, refuse, type Source } from "./source.ts";

const [LEAST_CHUNK_BYTES, CHUNK_BYTES] = [1 << 10, 1 << 20];
const MOST_ARRAYS = 512;
/** Deflate cannot shrink anything further, so a larger claim is false and is not worth allocating for. */
const BEST_RATIO = 1032;

export async function openNpz(path: string): Promise<Recording> {
  const streams: Readable[] = [];
  const close = (): void => streams.forEach((stream) => stream.destroy());
  const sources: Source[] = [];
  for (const [entry, start] of await entriesOf(path)) {
    const name = entry.fileName.replace(/\.npy$/, "");
    const open = (): ReadBytes => {
      // The zip library's own streams move 16 kB at a time, which is several times slower.
      const end = start + Math.max(0, entry.compressedSize - 1);
      const chunkSize = Math.max(LEAST_CHUNK_BYTES, Math.min(CHUNK_BYTES, entry.uncompressedSize));
      let stream: Readable = createReadStream(path, { start, end, highWaterMark: chunkSize });
      if (entry.isCompressed()) stream = pipeline(stream, createInflateRaw({ chunkSize }), () => undefined);
      // An error is reported by the read that meets it.
      streams.push(stream.on("error", () => undefined));
      return bytesOf(name, entry, stream);
    };
    const source = await openNpy(name, entry.uncompressedSize, open).catch((error) => {
      close();
      throw error;
    });
    sources.push(source);
  }
  return { sources, place: (row) => `row ${row}`, notes: [], close };
}

/** The arrays in the zip, each with the position of its data. */
async function entriesOf(path: string): Promise<[Entry, number][]> {
  const entries: [Entry, number][] = [];
  try {
    const zip = await openPromise(path, { autoClose: false });
    try {
      if (zip.entryCount > MOST_ARRAYS) throw new Error(`it has ${zip.entryCount} arrays; the limit is ${MOST_ARRAYS}`);
      for await (const entry of zip.eachEntry()) {
        if (!entry.fileName.endsWith(".npy")) continue;
        if (!entry.canDecodeFileData()) throw new Error(`${entry.fileName} is encrypted, or not compressed by deflate`);
        if (entry.uncompressedSize > BEST_RATIO * entry.compressedSize) throw new Error("it states a false size");
        entries.push([entry, (await zip.readLocalFileHeaderPromise(entry, { minimal: true })).fileDataStart]);
      }
    } finally {
      zip.close();
    }
  } catch (error) {
    refuse(`not a readable .npz file: ${(error as Error).message}`);
  }
  return entries;
}

function bytesOf(name: string, entry: Entry, stream: Readable): ReadBytes {
  const chunks: AsyncIterator<Buffer> = stream[Symbol.asyncIterator]();
  const damaged = (cause: string): never => refuse(`${name} is damaged: ${cause}`);
  let [chunk, position, checksum]: [Buffer, number, number] = [Buffer.alloc(0), 0, 0];
  return async (length) => {
    const bytes = Buffer.allocUnsafeSlow(length);
    for (let filled = 0; filled < length;) {
      if (chunk.length === 0) {
        chunk = (await chunks.next().catch((error) => damaged(error.message))).value ?? damaged("it ends too soon");
      }
      const copied = chunk.copy(bytes, filled);
      chunk = chunk.subarray(copied);
      filled += copied;
    }
    if (length > 0) checksum = crc32(bytes, checksum);
    if ((position += length) === entry.uncompressedSize && checksum !== entry.crc32) damaged("its checksum is wrong");
    return bytes;
  };
}
