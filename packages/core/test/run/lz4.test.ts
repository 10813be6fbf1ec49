import fc from "fast-check";
import { compressFrameSync } from "lz4-napi";
import { expect, test } from "vitest";
import { decodeFrame } from "../../src/run/lz4.ts";

/** Stretches that repeat with any period, so that matches of every length and overlap occur. */
const stretch = fc.tuple(fc.uint8Array({ minLength: 1, maxLength: 300, size: "max" }), fc.nat(9), fc.nat(900));
const bytes = fc
  .array(stretch, { maxLength: 12 })
  .map((stretches) =>
    Buffer.concat(
      stretches.map(([unit, period, length]) => Buffer.alloc(length, unit.subarray(0, period || undefined))),
    ),
  );

function decoded(frame: Uint8Array, length: number) {
  const out = Buffer.alloc(length + 8, 7);
  decodeFrame(frame, out.subarray(0, length));
  expect(out.subarray(length)).toEqual(Buffer.alloc(8, 7));
  return out.subarray(0, length);
}

test("it undoes the library's compression, and writes nothing past the end", () => {
  const property = fc.property(bytes, fc.boolean(), (plain, sums) => {
    const frame = compressFrameSync(plain, { blockChecksums: sums, contentChecksum: sums });
    expect(decoded(frame, plain.length).equals(plain)).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
  const several = Buffer.alloc(9e6, "of several blocks");
  expect(decoded(compressFrameSync(several), several.length).equals(several)).toBe(true);
});

test("a damaged frame gives bytes or an error, and never hangs", () => {
  const property = fc.property(bytes, fc.nat(), fc.nat(255), (plain, at, byte) => {
    const frame = compressFrameSync(plain);
    frame[at % frame.length] = byte;
    try {
      decoded(frame, plain.length);
    } catch (error) {
      expect(error).toBeInstanceOf(RangeError);
    }
  });
  fc.assert(property, { seed: 2, numRuns: 500 });
});
