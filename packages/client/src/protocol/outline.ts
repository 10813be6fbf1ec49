// Walks a message's headers before it is decoded. The decoder allocates whatever a header claims and has no limit on
// depth, so a few bytes could otherwise cost gigabytes.

import { ElsewiseError } from "../errors.ts";
import { LIMITS } from "./limits.ts";

/** For the formats 0xc0 to 0xdf: the width of the length field, and how many bytes follow it besides. */
const LENGTH_WIDTHS = [0, 0, 0, 0, 1, 2, 4, 1, 2, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 2, 4, 2, 4];
const FIXED_BYTES = [0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 4, 8, 1, 2, 4, 8, 1, 2, 4, 8, 2, 3, 5, 9, 17, 0, 0, 0, 0, 0, 0, 0];

export function checkMessage(bytes: Uint8Array): void {
  if (bytes.length > LIMITS.message_bytes) {
    throw new ElsewiseError("limit", `a message may have ${LIMITS.message_bytes} bytes, but has ${bytes.length}`);
  }
  if (messageLength(bytes) === undefined) throw new Error("it ends in the middle of a value");
}

/** The length of the first message in `bytes`, unless it is cut off. Throws if it is too deep or holds too much. */
export function messageLength(bytes: Uint8Array): number | undefined {
  // How many values each open list or map still awaits.
  const awaited = [1];
  let values = 1;
  let at = 0;
  while (awaited.length > 0) {
    if (awaited[awaited.length - 1]-- === 0) {
      awaited.pop();
      continue;
    }
    if (at >= bytes.length) return undefined;
    const format = bytes[at++];
    if (format < 0x80 || format >= 0xe0) continue;

    let length = format < 0xa0 ? format & 0x0f : format < 0xc0 ? format & 0x1f : 0;
    if (format >= 0xc0) {
      for (let i = 0; i < LENGTH_WIDTHS[format - 0xc0]; i++) length = length * 256 + (bytes[at++] ?? 0);
      at += FIXED_BYTES[format - 0xc0];
    }
    const isMap = format < 0x90 || format >= 0xde;
    if (!isMap && format >= 0xa0 && format < 0xdc) {
      at += length;
      continue;
    }
    if (isMap) length *= 2;
    if ((values += length) > LIMITS.message_values) {
      throw new ElsewiseError("limit", `a message may hold ${LIMITS.message_values} values, but has ${values} or more`);
    }
    if (awaited.push(length) > LIMITS.nesting + 1) {
      throw new ElsewiseError("limit", `a message may be nested ${LIMITS.nesting} deep, but goes deeper`);
    }
  }
  return at <= bytes.length ? at : undefined;
}
