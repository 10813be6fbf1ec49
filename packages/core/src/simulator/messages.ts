// Messages to and from a Python worker: two uint32 lengths, JSON, and the bytes of its arrays, each padded to eight.
// In the JSON, an array is {"$": [dtype, offset, length]}. The protocol's MessagePack would need a Python package.

import { ARRAYS, type DType } from "@elsewise/gym";

export type Message = { type: string } & Record<string, unknown>;

const HEAD_BYTES = 8;

export function encode(message: Message): Buffer {
  const arrays: Uint8Array[] = [];
  let offset = 0;
  const json = JSON.stringify(message, function (this: Record<string, unknown>, key, value) {
    // Not `value`, which for a Buffer is already what its `toJSON` made.
    const array = this[key];
    if (!(array instanceof Uint8Array || array instanceof Float64Array)) return value;
    const place = [array instanceof Uint8Array ? "uint8" : "float64", offset, array.length];
    const padding = new Uint8Array(-array.byteLength & 7);
    arrays.push(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), padding);
    offset += array.byteLength + padding.length;
    return { $: place };
  });
  const text = Buffer.from(json);
  return Buffer.concat([new Uint8Array(Uint32Array.of(text.length, offset).buffer), text, ...arrays]);
}

/** Takes the bytes of a stream as they come, and gives the messages that they complete. */
export function decoder(): (chunk: Buffer) => Message[] {
  let chunks: Buffer[] = [];
  let [held, needed] = [0, HEAD_BYTES];
  return (chunk) => {
    chunks.push(chunk);
    held += chunk.length;
    const messages: Message[] = [];
    while (held >= needed) {
      const bytes = chunks.length > 1 ? Buffer.concat(chunks) : chunks[0];
      const textEnd = HEAD_BYTES + bytes.readUInt32LE(0);
      needed = textEnd + bytes.readUInt32LE(4);
      chunks = [bytes];
      if (held < needed) break;
      // A copy, because typed arrays must be aligned.
      const { buffer } = new Uint8Array(bytes.subarray(textEnd, needed));
      const revive = (_: string, value: { $?: [DType, number, number] } | null): unknown =>
        value?.$ ? new ARRAYS[value.$[0]](buffer, value.$[1], value.$[2]) : value;
      messages.push(JSON.parse(bytes.toString("utf8", HEAD_BYTES, textEnd), revive));
      held -= needed;
      chunks = held > 0 ? [bytes.subarray(needed)] : [];
      needed = HEAD_BYTES;
    }
    return messages;
  };
}
