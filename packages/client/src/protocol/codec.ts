// Messages as MessagePack, with typed arrays as extension types.

import { Decoder, encode, ExtData, type ExtensionCodecType } from "@msgpack/msgpack";
import { ElsewiseError } from "../errors.ts";
import { checkMessage } from "./outline.ts";

/** Extension type n holds the nth of these, counting from 1. Bytes and booleans travel as plain `bin`. */
const TENSORS = [
  Int8Array,
  Uint16Array,
  Int16Array,
  Uint32Array,
  Int32Array,
  BigUint64Array,
  BigInt64Array,
  Float32Array,
  Float64Array,
];

/** Whether the bytes being decoded may be written over. */
type Context = { inPlace: boolean };

/** A tensor of this many bytes follows a header of at least four, which the decoder has done with. */
const [LONG_TENSOR, SPARE_BYTES] = [256, 4];

const extensionCodec: ExtensionCodecType<Context> = {
  tryToEncode(value) {
    if (!ArrayBuffer.isView(value)) return null;
    const type = TENSORS.findIndex((Tensor) => value instanceof Tensor) + 1;
    return type > 0 ? new ExtData(type, new Uint8Array(value.buffer, value.byteOffset, value.byteLength)) : null;
  },
  decode(data, type, context) {
    const Tensor = TENSORS[type - 1];
    if (!Tensor) throw new Error(`unknown extension type ${type}`);
    if (data.length % Tensor.BYTES_PER_ELEMENT !== 0) {
      throw new Error(`a tensor of ${Tensor.BYTES_PER_ELEMENT}-byte elements has ${data.length} bytes`);
    }
    // Typed arrays must be aligned. Moving the bytes back is far cheaper than new memory, which has to be collected.
    const shift = data.byteOffset % Tensor.BYTES_PER_ELEMENT;
    const aligned =
      context.inPlace && data.length >= LONG_TENSOR && shift <= SPARE_BYTES
        ? new Uint8Array(data.buffer, data.byteOffset - shift, data.length + shift).copyWithin(0, shift)
        : new Uint8Array(data);
    const tensor = new Tensor(
      aligned.buffer as ArrayBuffer,
      aligned.byteOffset,
      data.length / Tensor.BYTES_PER_ELEMENT,
    );
    return tensor instanceof BigInt64Array || tensor instanceof BigUint64Array ? toDoubles(tensor) : tensor;
  },
};

function toDoubles(integers: BigInt64Array | BigUint64Array): Float64Array {
  const doubles = new Float64Array(integers.buffer, integers.byteOffset, integers.length);
  for (let i = 0; i < integers.length; i++) {
    const value = Number(integers[i]);
    if (!Number.isSafeInteger(value)) throw new Error(`the integer ${integers[i]} is beyond ±2^53`);
    doubles[i] = value;
  }
  return doubles;
}

const decoder = new Decoder<Context>({ extensionCodec, context: { inPlace: false } });
const consumer = new Decoder<Context>({ extensionCodec, context: { inPlace: true } });

/** `size` is a guess at the result's length, which saves growing the buffer. */
export function encodeMessage(message: unknown, size = 512): Uint8Array {
  return encode(message, {
    extensionCodec,
    context: { inPlace: false },
    ignoreUndefined: true,
    initialBufferSize: size,
  });
}

/** For messages from a server, which the client has chosen to trust. */
export function decodeMessage(bytes: Uint8Array): unknown {
  return decoder.decode(bytes);
}

/** For messages from anyone: keeps to the limits, and fails only with an ElsewiseError. It uses `bytes` up. */
export function decodeGuarded(bytes: Uint8Array): unknown {
  try {
    checkMessage(bytes);
    return consumer.decode(bytes);
  } catch (error) {
    if (error instanceof ElsewiseError) throw error;
    throw new ElsewiseError("bad_input", `malformed message of ${bytes.length} bytes: ${(error as Error).message}`);
  }
}
