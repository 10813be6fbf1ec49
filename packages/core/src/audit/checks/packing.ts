// A check's observations, as text.

import { deflateSync, inflateSync } from "node:zlib";
import { ElsewiseError } from "@elsewise/client";
import { actionShapeOf, ARRAYS, layoutOf, type NumericArray } from "@elsewise/gym";
import { packed, type Sample } from "../sample.ts";
import type { Check } from "./check.ts";

const MOST_VALUES = 2 ** 26;

export function packSample({ clips, observations, masks }: Sample): Check["sample"] {
  const text = ({ buffer, byteOffset, byteLength }: NumericArray): string =>
    deflateSync(new Uint8Array(buffer, byteOffset, byteLength)).toString("base64");
  const lengths = clips.map(({ first, end }) => end - first);
  return { clips: lengths, observations: observations.map(text), ...(masks && { masks: text(masks) }) };
}

export function unpackSample({ sample, spec }: Check): Sample {
  const { leaves, size } = layoutOf(spec.observation_space);
  const count = sample.clips.reduce((sum, length) => sum + length, 0);
  if (count * size > MOST_VALUES)
    throw new ElsewiseError("limit", `a check's observations may hold ${MOST_VALUES} values, not ${count * size}`);
  const bytesOf = (text: string | undefined, length: number): ArrayBuffer => {
    try {
      const bytes = inflateSync(Buffer.from(text ?? "", "base64"), { maxOutputLength: length + 1 });
      if (bytes.length !== length) throw new RangeError(`${bytes.length} bytes in place of ${length}`);
      return new Uint8Array(bytes).buffer;
    } catch (error) {
      throw new ElsewiseError("bad_input", `its observations are damaged: ${(error as Error).message}`);
    }
  };
  const choices = (spec.action_space && actionShapeOf(spec.action_space).factors?.reduce((a, b) => a + b)) ?? 0;
  return {
    count,
    clips: packed(sample.clips.map((length) => ({ first: 0, end: length }))),
    observations: leaves.map(
      ({ dtype, size: own }, i) =>
        new ARRAYS[dtype](bytesOf(sample.observations[i], count * own * ARRAYS[dtype].BYTES_PER_ELEMENT)),
    ),
    masks: sample.masks === undefined ? undefined : new Uint8Array(bytesOf(sample.masks, count * choices)),
  };
}
