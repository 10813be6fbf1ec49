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

const extensionCodec: ExtensionCodecType<undefined> = {
  tryToEncode(value) {
    if (!ArrayBuffer.isView(value)) return null;
    const type = TENSORS.findIndex((Tensor) => value instanceof Tensor) + 1;
    return type > 0 ? new ExtData(type, new Uint8Array(value.buffer, value.byteOffset, value.byteLength)) : null;
  },
  decode(data, type) {
    const Tensor = TENSORS[type - 1];
    if (!Tensor) throw new Error(`unknown extension type ${type}`);
    if (data.length % Tensor.BYTES_PER_ELEMENT !== 0) {
      throw new Error(`a tensor of ${Tensor.BYTES_PER_ELEMENT}-byte elements has ${data.length} bytes`);
    }
    // A copy, because the bytes may lie at any offset and typed arrays must be aligned.
    const tensor = new Tensor(new Uint8Array(data).buffer);
    return tensor instanceof BigInt64Array || tensor instanceof BigUint64Array ? toDoubles(tensor) : tensor;
  },
};

function toDoubles(integers: BigInt64Array | BigUint64Array): Float64Array {
  const doubles = new Float64Array(integers.buffer);
  for (let i = 0; i < integers.length; i++) {
    const value = Number(integers[i]);
    if (!Number.isSafeInteger(value)) throw new Error(`the integer ${integers[i]} is beyond ±2^53`);
    doubles[i] = value;
  }
  return doubles;
}

const decoder = new Decoder({ extensionCodec });

/** `size` is a guess at the result's length, which saves growing the buffer. */
export function encodeMessage(message: unknown, size = 512): Uint8Array {
  return encode(message, { extensionCodec, ignoreUndefined: true, initialBufferSize: size });
}

/** For messages from a server, which the client has chosen to trust. */
export function decodeMessage(bytes: Uint8Array): unknown {
  return decoder.decode(bytes);
}

/** For messages from anyone: keeps to the limits, and fails only with an ElsewiseError. */
export function decodeGuarded(bytes: Uint8Array): unknown {
  try {
    checkMessage(bytes);
    return decodeMessage(bytes);
  } catch (error) {
    if (error instanceof ElsewiseError) throw error;
    throw new ElsewiseError("bad_input", `malformed message of ${bytes.length} bytes: ${(error as Error).message}`);
  }
}
